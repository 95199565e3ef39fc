"""Puts the notes on all of a project's files together."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from packaging.utils import canonicalize_name

from wizard.project.age import last_changed
from wizard.project.cython import build_script_for
from wizard.project.github import github_packages, well_known_on_github
from wizard.project.imports import first_hosted, is_part_of_python, known_packages, names_to_try, outside_imports
from wizard.project.inferred import Inferred, infer
from wizard.project.kinds import FileKind, is_side_file
from wizard.project.language_data import all_data, model_named, with_spacy
from wizard.project.model import Evidence, GitHubPackage, Import, Needs, Package, Place, Source
from wizard.project.notes import Notes
from wizard.project.options import applies_to_a_pc, weigh
from wizard.project.own_modules import own_modules
from wizard.project.pins import TENSORFLOW, evidence_of
from wizard.project.prose import is_outdated_readme
from wizard.project.python_2 import FIRST_WITHOUT_LIB2TO3
from wizard.project.reading import Reading
from wizard.project.releases import newest_release_on
from wizard.project.repository import own_name, own_packages
from wizard.project.typed import as_meant
from wizard.project.windows_ties import first_for_windows
from wizard.versions import show

_LISTS: tuple[FileKind, ...] = (
    "exported-lock", "toml-lock", "pipfile-lock", "yaml-lock", "requirements", "constraints", "pyproject", "pipfile",
    "setup.py", "setup.cfg", "pixi", "yaml", "text", "python-version",
)  # fmt: skip
"""The kinds of file that declare what a project needs. Where two disagree, the earlier wins."""
_SIDE_LIST = re.compile(
    r"(^|[-_./ ])(dev|develop|development|tests?|testing|docs?|lint|ci|optional|extras?|examples?|cpu|old"
    r"|mac|macos|osx|m1|apple|arm|arm64|rocm|jetson|rpi|third_party)([-_./ ]|$)",
    re.IGNORECASE,
)
_TENSORFLOW_PARTS = re.compile(
    r"tensorflow-(estimator|gpu-estimator|io-gcs-filesystem|tensorboard|metal|deps|directml-plugin)"
    r"|(tb|keras|tf-estimator)-nightly"
)
_NVIDIA = re.compile(r"nvidia-(?!ml-py|dali).*|cuda|cudatoolkit(-dev)?|cudnn|cupti|nccl|cuda-(?!python).*|libcu[a-z]+")
_WINDOWS_ONLY = ("pywin32", "pypiwin32", "pywinpty", "wincertstore", "win-inet-pton", "windows-curses", "pyreadline")
_NOT_FOR_THE_INDEX = re.compile(
    r"python|pip|pkg-resources|appnope|pyobjc.*|mkl-(fft|random|service)|(ana)?conda(-.*)?|navigator-updater"
    r"|python-apt|ubuntu-.*|google-colab|distro-info|command-not-found|unattended-upgrades"
)
"""What `pip freeze` lists of macOS, conda, Ubuntu and Colab themselves."""


def summarise(path: str, reading: Reading, files: Collection[str], asked: list[Evidence]) -> Needs:
    """Give a project's needs. `files` are all of its files, read or not."""
    notes = list(_by_importance(reading.notes))
    packages = [_renamed(package) for each in notes for package in each.packages if not _is_the_project(package, files)]
    constraints = [package for each in notes for package in each.constraints]
    mentioned = [_renamed(package) for each in notes for package in each.mentioned if not _is_tensorflow(package)]
    mentioned += _only_listed_in_words(notes, reading.code.imports.values())
    listed = {each.name for each in (*packages, *constraints, *mentioned)}
    imports = outside_imports(reading.code.imports.values(), files, listed, reading.code.parts)
    top_name = own_name(imports, reading.code.parts, files)
    imports = [each for each in imports if each.module != top_name]
    wanted = _one_list(packages, imports)
    inferred = infer(reading.code.package_uses, mentioned, imports, [*wanted, *constraints])

    only_imported = [each for each in wanted if each.origin == "import"]
    written = [each for each in constraints if each.origin != "import"]  # a model has evidence of its own
    pins = filter(None, map(evidence_of, [*written, *packages, *only_imported]))
    code = all_code = reading.code.evidence()
    if any(each.name == "keras" and each.specifier.startswith("==") for each in (*wanted, *constraints)):
        # The table has the keras of each release's day, and this project brings its own.
        code = [each for each in code if not each.text.startswith("keras.")]
    stated = [evidence for each in notes for evidence in each.evidence]
    models = [each for each in stated if each.kind == "model"]
    if reading.python_2:
        stated.append(Evidence("python", "code", f"<{show(FIRST_WITHOUT_LIB2TO3)}", "Python 2", reading.python_2))
    options, evidence = weigh([*asked, *pins, *stated, *code, *inferred.evidence])
    wanted = inferred.added_to(wanted)
    constraints += inferred.constraints(evidence)
    cython_files = tuple(each for each in files if each.endswith(".pyx") and not is_side_file(each))
    if cython_files:
        cython = Package("cython", place=Place(cython_files[0]), origin="import")
        wanted = Inferred(packages=(cython,), evidence=()).added_to(wanted)

    code_files = [each.file for kind, each in reading.notes if kind in ("code", "notebook")]
    day = last_changed(reading.root, code_files)
    outside = {each.module for each in imports}
    inside = [each for each in reading.code.imports.values() if each.module not in outside]
    installable = own_packages(reading.code.imports.values(), files)
    sources = [source for each in reversed(notes) for source in each.sources]
    from_github = _from_github(notes, wanted, imports)
    sources += [each.source for each in from_github]
    main_sources = [each for each in sources if not _SIDE_LIST.search(each.place.file)]
    language_data = all_data(reading.code.language_data, (each for each in wanted if not each.optional), main_sources)
    wanted = with_spacy(wanted, language_data)
    tensorflow = [each for each in wanted if _is_tensorflow(each)]
    nvidia = [each for each in wanted if _NVIDIA.fullmatch(each.name)]
    others = [each for each in wanted if not _is_supplied(each)]
    return Needs(
        path=path,
        options=options,
        evidence=tuple(each for each in evidence if not (is_outdated_readme(each) or inferred.is_stray(each))),
        used=tuple(each for each in (*all_code, *models, *inferred.evidence) if each.subject == "tensorflow"),
        packages=tuple(_for_its_system(each) for each in others if _is_installed(each)),
        constraints=_each_once(filter(_is_constraint, constraints)),
        tensorflow_packages=tuple(tensorflow),
        nvidia_packages=tuple(nvidia),
        left_out=tuple(each for each in others if not _is_installed(each) and each.name != "python"),
        imports=tuple(imports),
        sources=tuple({source.address: source for source in sources}.values()),
        unread=tuple(dict.fromkeys([*reading.unread, *(unread for each in notes for unread in each.unread)])),
        files_read=len(notes),
        own_packages=installable,
        imported_names=names_to_try(reading.code.names, imports),
        own_modules=tuple(each for each in own_modules(inside, files) if each not in installable),
        last_changed=day,
        newest_then=newest_release_on(day),
        used_unimported=tuple(sorted({each.name for each in inferred.packages if not each.specifier})),
        python_2=reading.python_2,
        top="/".join([".."] * max((file.count("../") for file in code_files), default=0)) or ".",
        from_github=from_github,
        language_data=language_data,
        cython_files=cython_files,
        build_scripts=tuple(dict.fromkeys(filter(None, (build_script_for(each, files) for each in cython_files)))),
        own_name=top_name,
        tf1_mode_gaps=tuple(reading.code.tf1_mode_gaps.values()),
        hosted_import=first_hosted(reading.code.imports.values()),
        card_number=reading.code.card_choice.by_number,
        hides_card=reading.code.card_choice.hides,
        webcam=reading.code.webcam,
        other_backend=reading.code.other_backend,
        old_history_key=reading.code.old_history_key,
        windows_import=first_for_windows(reading.code.imports.values()),
    )


def _only_listed_in_words(notes: list[Notes], imports: Iterable[Import]) -> list[Package]:
    """Give a README's packages that are named like an imported module which no table has."""
    modules = {each.module for each in imports} - known_packages().keys() - well_known_on_github().keys()
    names = set(map(canonicalize_name, modules))
    return [package for each in notes for package in each.listed_in_words if package.name in names]


def _from_github(notes: list[Notes], wanted: list[Package], imports: list[Import]) -> tuple[GitHubPackage, ...]:
    """Give the packages from GitHub, under the names that the lists give them."""
    named = {each.url: each for each in wanted if each.url}

    def is_listed(source: Source) -> bool:
        package = named.get(source.address)
        return _is_installed(package) if package else not _SIDE_LIST.search(source.place.file)

    sources = [source for each in notes for source in each.sources]
    mentioned = [source for each in notes for source in each.mentioned_sources]
    found = github_packages(filter(is_listed, sources), [*sources, *mentioned], imports)
    names = {address: package.name for address, package in named.items()}
    return tuple(replace(each, name=names.get(each.source.address, each.name)) for each in found)


def _by_importance(read: list[tuple[FileKind, Notes]]) -> Iterator[Notes]:
    """Give the main lists, then the code and notebooks, then the side lists with their content made optional.

    The main lists are those nearest the top, apart from ones such as requirements-dev.txt.
    """
    lists = [(kind, notes) for kind, notes in read if kind in _LISTS]
    lists.sort(key=lambda each: ("gpu" not in each[1].file.lower(), _LISTS.index(each[0])))
    main_rank = min((_rank(notes) for _kind, notes in lists if notes.packages or notes.constraints), default=(True, 99))
    yield from (notes for _kind, notes in lists if _rank(notes) <= main_rank)
    for kind, notes in read:
        if kind not in (*_LISTS, "instructions"):
            is_example = bool(lists) and _SIDE_LIST.search(posixpath.dirname(notes.file))
            yield _as_optional(notes) if is_example else notes
    yield from (_as_optional(notes) for _kind, notes in lists if _rank(notes) > main_rank)
    yield from (_as_optional(notes) for kind, notes in read if kind == "instructions")


def _rank(notes: Notes) -> tuple[bool, int]:
    depth = notes.file.lower().removeprefix("requirements/").count("/")
    return bool(_SIDE_LIST.search(notes.file)), depth


def _as_optional(notes: Notes) -> Notes:
    return replace(
        notes,
        packages=[replace(each, optional=True) for each in notes.packages],
        constraints=[replace(each, optional=True) for each in notes.constraints],
        evidence=[replace(each, kind="optional") if each.kind == "pin" else each for each in notes.evidence],
    )


def _one_list(packages: list[Package], imports: list[Import]) -> list[Package]:
    """Give each package once, from the first file that lists it, and add those that are only imported."""
    imported = {each.package: each for each in imports if each.package and not each.optional}
    found: dict[str, list[Package]] = {}
    for package in sorted(packages, key=lambda each: each.optional):
        same = found.setdefault(package.name, [])
        if package.name in imported:
            package = replace(package, optional=False)
        # One file may list a package again, for another system.
        if all(each.place.file == package.place.file and each.marker != package.marker for each in same):
            same.append(package)
    for name, each in imported.items():
        found.setdefault(name, [Package(name, place=each.place, origin="import")])
    return [package for same in found.values() for package in same]


def _renamed(package: Package) -> Package:
    name, specifier = as_meant(package.name, package.specifier)
    return package if package.url else replace(package, name=name, specifier=specifier)


def _is_the_project(package: Package, files: Collection[str]) -> bool:
    """Whether a notebook installs the published copy of the project that it stands in."""
    module = package.name.replace("-", "_")
    own = (f"{module}/__init__.py", f"src/{module}/__init__.py")
    return package.place.cell > 0 and any(file.lower() in own for file in files)


def _is_tensorflow(package: Package) -> bool:
    return bool(TENSORFLOW.fullmatch(package.name) or _TENSORFLOW_PARTS.fullmatch(package.name))


def _is_supplied(package: Package) -> bool:
    """Whether it comes with the release that the wizard chooses."""
    return _is_tensorflow(package) or bool(_NVIDIA.fullmatch(package.name))


def _is_installed(package: Package) -> bool:
    if package.optional or _NOT_FOR_THE_INDEX.fullmatch(package.name) or not applies_to_a_pc(package.marker):
        return False
    if is_part_of_python(package.name) or model_named(package.name):
        return False
    # On the index, the name of a conda package may be a stranger's.
    return package.origin != "conda" or any(package.name in names for names in known_packages().values())


def _is_constraint(package: Package) -> bool:
    return bool(package.specifier) and not _is_supplied(package) and _is_installed(package)


def _each_once(constraints: Iterable[Package]) -> tuple[Package, ...]:
    """Keep the first of those that say the same."""
    first: dict[tuple[str, str], Package] = {}
    for each in constraints:
        first.setdefault((each.requirement, each.marker), each)
    return tuple(first.values())


def _for_its_system(package: Package) -> Package:
    """Add the marker that `pip freeze` leaves out."""
    if package.name in _WINDOWS_ONLY and not package.marker:
        return replace(package, marker='sys_platform == "win32"')
    return package
