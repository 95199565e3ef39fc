"""A program's own flags, made with tf.flags. From TensorFlow 1.5 on those are Abseil's, which are stricter."""

from wizard.diagnose.causes import programs
from wizard.explain.rules.rule import LogRule

_WRITTEN_BEFORE_ABSEIL = {
    "AttributeError: _parse_flags": ("_parse_flags()", "flag_values_dict()"),
    "KeyError: '__flags'": ("__dict__['__flags']", "flag_values_dict()"),
    "flag --…: Expect argument to be a string or int, found <class 'float'>": ("DEFINE_integer", "DEFINE_float"),
}
"""Each message with the old and the new way to write it."""

RULES = (
    *(
        LogRule(programs.FLAGS_OF_EARLY_RELEASE(old=old, new=new), phrase, from_program=True)
        for phrase, (old, new) in _WRITTEN_BEFORE_ABSEIL.items()
    ),
    LogRule(
        programs.FLAG_OF_NOTEBOOK,
        "UnrecognizedFlagError: Unknown command line flag 'f'",
        from_program=True,
    ),
    LogRule(
        programs.FLAG_OF_ABSEIL,
        "The flag 'log_dir' is defined twice. First from absl.logging",
        from_program=True,
    ),
)
