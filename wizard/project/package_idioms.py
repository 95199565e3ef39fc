"""Ways of calling a package that need an old version of it, or a further package."""

import re
from typing import NamedTuple

from wizard.catalog.package_names import Need
from wizard.project.code_text import argument_pattern


class Idiom(NamedTuple):
    """A way of calling a package, which no table of names can list."""

    module: str
    """What the project must import for it to count."""
    sign: str
    """A text to look for before the slower pattern."""
    pattern: re.Pattern[str]
    need: Need


class QuotedName(NamedTuple):
    """Like an Idiom, for a name in quotes, such as a game's or a style's."""

    module: str
    sign: str
    pattern: re.Pattern[str]
    needs: tuple[Need, ...]


def _argument(module: str, callers: str, name: str, need: Need) -> Idiom:
    return Idiom(module, name, argument_pattern(callers, name), need)


def _method(module: str, name: str, need: Need) -> Idiom:
    return Idiom(module, f".{name}(", re.compile(rf"\.{name}\("), need)


_PANDAS_1 = Need("pandas<2", "<2.18")
_PANDAS_2 = Need("pandas<3")
_APPENDS_TO_FRAME = r"\b(\w{0,30}df\w{0,30}) ?= ?\1\.append\("
_AXIS_BY_POSITION = r"""\.drop\((?:\[[^][]{0,200}\]|["'\w]{0,80}), ?1[,)]"""
_TWO_BY_POSITION = r"""sns\.(?:bar|scatter|line|reg|box|violin)plot\((?:[\w.\[\]"']{0,80}), ?[\w.\[\]"']{0,80}[,)]"""
_WEIGHTS_BY_POSITION = r"""compute_class_weight\(\s*(?:["']balanced["'])?,\s*np\."""
_BYTES_FROM_STRING = r"\bnp\.fromstring\((?![^\n]{0,200}\bsep\b)[^\n]{0,200}int8"
_FOUR_VALUES = r"(?m)^[ \t]*(?:[\w.]+, *){3}[\w.]+ *= *[\w.]*env\w*\.step\("
_OLD_ENVIRONMENT = r"\(gym\.Env\):(?:(?!def step\(|\nclass )[\s\S]){0,9000}?def _step\((?![\s\S]{0,9000}def step\()"
_THREE_FROM_CONTOURS = r"(?m)^[ \t]*\(?\w+, *\w+, *\w+\)? *= *cv2?\.findContours\("
_LOADS_OBJECT = r"\b(?:np|numpy)\.load\((?:(?!allow_pickle)[^\n]){0,200}\)\.item\(\)"
_TRANSFORMERS_MODEL = re.compile(r"\bTF(?:\w+\.from_pretrained\(|(?!Lite)[A-Z]\w*(?:Model|For[A-Z]\w+)\b)")
"""These are built on Keras 2, and transformers 5 has none."""
IDIOMS = (
    Idiom("gym", ".step(", re.compile(_FOUR_VALUES), Need("gym<0.26")),
    Idiom("gym", "def _step(", re.compile(_OLD_ENVIRONMENT), Need("gym<0.9.6")),
    Idiom("gym", "env.seed(", re.compile(r"env\.seed\("), Need("gym<0.26")),
    Idiom("gym", "env.render(", re.compile(r"env\.render\("), Need("pygame")),
    _method("pandas", "as_matrix", Need("pandas<1", "<2.8")),
    Idiom("pandas", ".ix[", re.compile(r"\.ix\["), Need("pandas<1", "<2.8")),
    Idiom("pandas", "ignore_index", re.compile(r"\.append\(.{0,200}ignore_index"), _PANDAS_1),
    Idiom("pandas", ".append(", re.compile(_APPENDS_TO_FRAME), _PANDAS_1),
    Idiom("pandas", ".drop(", re.compile(_AXIS_BY_POSITION), _PANDAS_1),
    _argument("pandas", "read_csv", "error_bad_lines", _PANDAS_1),
    _argument("pandas", "read_csv", "squeeze", _PANDAS_1),
    _argument("pandas", "read_csv", "delim_whitespace", _PANDAS_2),
    _argument("pandas", "read_csv", "date_parser", _PANDAS_2),
    _argument("pandas", "read_csv|to_datetime", "infer_datetime_format", _PANDAS_2),
    _argument("pandas", r"\.fillna", "method", _PANDAS_2),
    _method("pandas", "applymap", _PANDAS_2),
    _argument("matplotlib", r"\.gca", "projection", Need("matplotlib<3.6", "<2.16")),
    _argument("matplotlib", r"\.grid", "b", Need("matplotlib<3.7", "<2.16")),
    _method("matplotlib", "tostring_rgb", Need("matplotlib<3.10")),
    Idiom("seaborn", "plot(", re.compile(_TWO_BY_POSITION), Need("seaborn<0.12", "<2.16")),
    Idiom("numpy", ".tostring()", re.compile(r"\.tostring\(\)"), Need("numpy<2.3")),
    Idiom("numpy", ".fromstring(", re.compile(_BYTES_FROM_STRING), Need("numpy<2.3")),
    _argument("numpy", r"np\.reshape", "newshape", Need("numpy<2.4")),
    _method("PIL", "textsize", Need("pillow<10")),
    Idiom("PIL", "font.getsize(", re.compile(r"font\.getsize\("), Need("pillow<10")),
    Idiom("yaml", "yaml.load(", re.compile(r"(?<![\w.])yaml\.load\([\w.]+(?:\(\))?\)"), Need("pyyaml<6", "<2.16")),
    Idiom("numpy", ").item()", re.compile(_LOADS_OBJECT), Need("numpy<1.16.3", "<2.4")),
    Idiom("cv2", "findContours(", re.compile(_THREE_FROM_CONTOURS), Need("opencv-python<4", "<2.12")),
    Idiom("gensim", ".wv.", re.compile(r"\.wv\.(?:vocab|index2word)\b"), Need("gensim<4", "<2.10")),
    _method("pandas", "to_excel", Need("openpyxl")),
    _method("pandas", "to_markdown", Need("tabulate")),
    _method("pandas", "to_parquet", Need("pyarrow")),
    Idiom("gdown", "fuzzy", re.compile(r"gdown\.download\(.{0,200}\bfuzzy ?="), Need("gdown<6")),
    _argument("gradio", r"gr\.(?:Image|Audio|Video)", "sources", Need("gradio>=4")),
    _argument("gradio", r"gr\.(?:Image|Audio|Video)", "source", Need("gradio<4")),
    _argument("gradio", r"gr\.Image", "shape", Need("gradio<4")),
    Idiom("flask", "async def", re.compile(r"\.route\(.{0,200}\n\s*async def\b"), Need("asgiref")),
    Idiom("transformers", "TF", _TRANSFORMERS_MODEL, Need("transformers<5", "<2.16")),
    Idiom("sklearn", "compute_class_weight(", re.compile(_WEIGHTS_BY_POSITION), Need("scikit-learn<1", "<2.16")),
    _method("sklearn", "get_feature_names", Need("scikit-learn<1.2", "<2.16")),
    _argument("sklearn", "OneHotEncoder", "sparse", Need("scikit-learn<1.4")),
    _argument("sklearn", "mean_squared_error", "squared", Need("scikit-learn<1.6")),
    _argument("sklearn", "TSNE", "n_iter", Need("scikit-learn<1.7")),
    _argument("sklearn", "LogisticRegression", "multi_class", Need("scikit-learn<1.8")),
)
_BOX2D = re.compile(r"""["'](?:LunarLander|BipedalWalker|CarRacing)\w*-v[0-9]""")
_ATARI = re.compile(r"""["'](?:Pong|Breakout|SpaceInvaders|MsPacman|\w+(?:NoFrameskip|Deterministic))-v[04]""")
_FOR_BOX2D = (Need("box2d"), Need("pygame"))
_FOR_ATARI = (Need("atari-py"), Need("atari-py<0.2.7", "<2.14"), Need("gym<0.20"), Need("opencv-python"))
"""Later versions come without the games themselves."""
_QT_BACKEND = re.compile(r"""\.use\(["'](?i:qt5?agg)["']\)""")
_LXML_PARSER = re.compile(r"""BeautifulSoup\(.{0,120}["']lxml["']""")
_MLFLOW_IN_FOLDER = re.compile(r"""set_tracking_uri\(.{0,120}(?:mlruns|["']file:)""")
_SHORT_MODEL_NAME = re.compile(r"""spacy\.load\(["'][a-z]{2}["']""")
_SEABORN_STYLE = re.compile(r"""style\.use\(\[?["']seaborn(?!-v0)[\w-]*""")
_OLD_FREQUENCY = re.compile(r"""(?:\.resample\(|date_range\(.{0,200}\bfreq ?= ?)["'][0-9]*[HTMQYA]["']""")
IN_STRINGS = (
    QuotedName("matplotlib", "seaborn", _SEABORN_STYLE, (Need("matplotlib<3.8", "<2.18"),)),
    QuotedName("pandas", "date_range(", _OLD_FREQUENCY, (_PANDAS_2,)),
    QuotedName("pandas", ".resample(", _OLD_FREQUENCY, (_PANDAS_2,)),
    QuotedName("spacy", "spacy.load(", _SHORT_MODEL_NAME, (Need("spacy<3", "<2.12"),)),
    QuotedName("gymnasium", "-v", _BOX2D, _FOR_BOX2D),
    QuotedName("gym", "-v", _BOX2D, _FOR_BOX2D),
    QuotedName("gym", "-v", _ATARI, _FOR_ATARI),
    QuotedName("matplotlib", ".use(", _QT_BACKEND, (Need("pyqt5"),)),
    QuotedName("mlflow", "set_tracking_uri(", _MLFLOW_IN_FOLDER, (Need("mlflow<3.13"),)),
    QuotedName("bs4", "lxml", _LXML_PARSER, (Need("lxml"),)),
)
COMMANDS = {
    "kaggle": re.compile(r"""kaggle["',\s]+(?:datasets|competitions|kernels|models)["',\s]+(?:download|output)"""),
    "gdown": re.compile(r"""gdown["',\s]+(?:--(?:id|folder|fuzzy)\b|-[qO]\b|https?:|1[\w-]{24}|[{$])"""),
    "gdown<6": re.compile(r"gdown\b.{0,200}--(?:id|fuzzy)\b"),
    "tensorboard": re.compile(r"%(?:re)?load_ext +tensorboard"),
}
"""The requirements for what code starts as a command or a magic, and so never imports. Colab has them all."""
