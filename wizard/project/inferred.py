"""The packages and versions that no list names, but that a project's code or its instructions show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wizard.project.model import Evidence, Import, Package
from wizard.project.package_uses import PackageUses
from wizard.project.pins import evidence_of


@dataclass(frozen=True)
class Inferred:
    """Requirements that give way to everything that the project states."""

    packages: tuple[Package, ...]
    """One with no version is to be installed. One with a version is only a constraint."""
    evidence: tuple[Evidence, ...]

    def added_to(self, wanted: list[Package]) -> list[Package]:
        """Add the packages that the code needs without importing them, as pandas.read_excel needs openpyxl."""
        names = {each.name for each in wanted if not each.optional}
        added = {each.name: each for each in reversed(self.packages) if not each.specifier and each.name not in names}
        return [*(each for each in wanted if each.name not in added), *added.values()]

    def constraints(self, weighed: Sequence[Evidence]) -> list[Package]:
        """List the packages, without a README's version of one that is for another TensorFlow than the chosen."""
        overruled = {each.text for each in weighed if self.is_stray(each)}
        return [each for each in self.packages if each.name + each.specifier not in overruled]

    def is_stray(self, evidence: Evidence) -> bool:
        """Whether it is from an old script or README, in a project that has moved on. That is no conflict."""
        return evidence.overruled and any(evidence.text == each.text for each in self.evidence)


def infer(
    uses: PackageUses, mentioned: Sequence[Package], imports: Sequence[Import], listed: Sequence[Package]
) -> Inferred:
    """Gather what the code uses, and the versions in the instructions' pip commands for packages that it imports."""
    found = uses.settled([each.module for each in imports], listed)
    unpinned = {each.package for each in imports} - {each.name for each in listed if each.specifier}
    first = {each.name: each for each in reversed(mentioned) if each.specifier and each.name in unpinned}
    found += [(each, evidence_of(replace(each, optional=True))) for each in first.values()]
    return Inferred(
        packages=tuple(package for package, _evidence in found),
        evidence=tuple(evidence for _package, evidence in found if evidence),
    )
