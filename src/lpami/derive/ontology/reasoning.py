"""Has HermiT classify every combination of low-level values, once for each version of the ontology."""

import hashlib
import io
import logging
import math
import re
import types
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from lpami.model.errors import InputError
from lpami.model.inference import INCONSISTENT, OTHER, UNIDENTIFIED, ContextTable, plain_name
from lpami.runtime.java import java_home
from lpami.runtime.progress import Progress

BUILT_IN = Path(__file__).with_name("contexts.ttl")
PARTS = ("Activity", "Location", "Emotion")
MOST_COMBINATIONS, AT_A_TIME = 50_000, 2_000
_ALT_LABEL = "http://www.w3.org/2004/02/skos/core#altLabel"


def ontology_hash(path: Path) -> str:
    """16 hexadecimal digits that change whenever the ontology's file does."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]


def classify_all(path: Path, progress: Progress) -> ContextTable:
    """The context of every combination of an activity, a location and an emotion, by the ontology in this file.

    Each of the three may be one of its classes, something that has no class, or absent.
    """
    triples = read_triples(path)
    world = opened(triples)
    values = [named(world, part).descendants(include_self=False) for part in PARTS]
    names = [sorted(each.iri for each in classes) for classes in values]
    if (count := math.prod(len(each) + 2 for each in names)) > MOST_COMBINATIONS:
        raise InputError(
            f"{path} has {count:,} combinations of activity, location and emotion; the limit is {MOST_COMBINATIONS:,}."
        )
    combinations = [*product(*([None, named(world, part).iri, *iris] for part, iris in zip(PARTS, names, strict=True)))]
    found: list[str] = []
    for first in range(0, count, AT_A_TIME):
        progress("Reasoning over the ontology", first, count)
        found += _classified(opened(triples), combinations[first : first + AT_A_TIME], path, progress)
    labels = [_numbers_by_label(world, [*map(world.__getitem__, iris)], path) for iris in names]
    outcomes = sorted(set(found))
    return ContextTable(
        ontology_hash(path), labels, outcomes, "".join(chr(ord("A") + outcomes.index(each)) for each in found)
    )


def read_triples(path: Path) -> bytes:
    """The file as N-Triples. It may be Turtle, RDF/XML or OWL/XML, which Protégé saves under any name."""
    import rdflib
    from owlready2 import World

    logging.getLogger("rdflib").setLevel(logging.ERROR)
    content, graph = path.read_bytes().removeprefix(b"\xef\xbb\xbf"), rdflib.Graph()
    is_rdf_xml = b"<rdf:RDF" in content[:4000]
    try:
        if b"<Ontology" in content[:2000] and not is_rdf_xml:  # OWL/XML, which only Owlready2 reads
            if re.search(rb"<([\w.-]+:)?Import\b", content):  # it would fetch that as it loads
                raise _imports_another(path)
            World().get_ontology("urn:lpami:file#").load(fileobj=io.BytesIO(content), format="owlxml").save(
                converted := io.BytesIO(), "ntriples"
            )
            content = converted.getvalue()
        graph.parse(data=content, format="xml" if is_rdf_xml else "turtle")
    except InputError:
        raise
    except Exception as error:  # the parsers' errors share no base class
        reason = "it ends in mid-statement" if isinstance(error, IndexError) else " ".join(str(error).split())[:200]
        raise InputError(
            f"{path} is not Turtle, RDF/XML or OWL/XML ({reason}). Correct it, or delete it to start anew."
        ) from error
    if (None, rdflib.OWL.imports, None) in graph:
        raise _imports_another(path)
    return graph.serialize(format="nt", encoding="utf-8")


def opened(triples: bytes) -> Any:
    """A new Owlready2 world that holds these N-Triples."""
    from owlready2 import World

    world = World()
    world.get_ontology("urn:lpami:file#").load(fileobj=io.BytesIO(triples), format="ntriples")
    return world


def named(world: Any, name: str) -> Any:
    """The world's class or property of this name. It raises InputError if there is none."""
    if (found := next((each for each in (*world.classes(), *world.properties()) if each.name == name), None)) is None:
        raise InputError(
            f"The ontology has no {name}. It needs Context, {', '.join(PARTS)} and a property has… for each."
        )
    return found


def reason(world: Any, progress: Progress) -> None:
    """Run HermiT, which adds what it infers to the world."""
    import owlready2

    owlready2.JAVA_EXE = str(java_home(progress) / "bin" / "java")
    owlready2.sync_reasoner_hermit(world, debug=0)


def _classified(
    world: Any, combinations: list[tuple[str | None, ...]], path: Path, progress: Progress
) -> Iterator[str]:
    """Each becomes a class with just those values. An impossible individual would spoil the whole ontology."""
    import owlready2 as owl

    context, properties = named(world, "Context"), [named(world, f"has{part}") for part in PARTS]
    declared, cases = set(world.classes()) - {context, owl.Nothing}, []
    parts = [named(world, part).descendants() for part in PARTS]
    with world.get_ontology("urn:lpami:cases#"):
        for number, combination in enumerate(combinations):
            case: Any = types.new_class(f"Case{number}", (context,))
            for has, value in zip(properties, combination, strict=True):
                case.is_a += [has.some(world[value]), has.only(world[value])] if value else [has.only(owl.Nothing)]
            cases.append(case)
    try:
        reason(world, progress)
    except owl.OwlReadyInconsistentOntologyError:
        raise InputError(f"{path} contradicts itself. Protégé's reasoner can show where.") from None
    except owl.OwlReadyJavaError as error:
        raise InputError(f"HermiT cannot use {path}: {' '.join(str(error).split())[:300]}") from error
    values = [each for part in parts for each in part if owl.Nothing in each.equivalent_to]
    if values:
        raise InputError(f"By {path}, nothing can be {values[0].name}. Protégé's reasoner can show why.")
    contexts = {each for each in declared if context in each.ancestors()}
    for case in cases:
        fitting = contexts.intersection(case.ancestors())
        narrowest = (
            each for each in fitting if not any(each in o.ancestors() and o not in each.ancestors() for o in fitting)
        )
        is_impossible = owl.Nothing in case.equivalent_to or owl.Nothing in case.ancestors()
        yield INCONSISTENT if is_impossible else " + ".join(sorted(each.name for each in narrowest)) or UNIDENTIFIED


def _numbers_by_label(world: Any, classes: list[Any], path: Path) -> dict[str, int]:
    """A class's own name beats another's label, and then the narrower class wins."""
    claims = defaultdict(list)
    for each in classes:
        for label in (each.name, *each.label, *(world[_ALT_LABEL][each] if world[_ALT_LABEL] else ())):
            claims[plain_name(str(label))].append(each)
    numbers = {}
    for label, rivals in claims.items():
        rivals = [each for each in rivals if plain_name(each.name) == label] or rivals
        narrowest = max(rivals, key=lambda each: len(each.ancestors()))
        if others := set(rivals) - narrowest.ancestors():
            raise InputError(f"In {path}, {label!r} stands for both {narrowest.name} and {others.pop().name}.")
        numbers[label] = classes.index(narrowest) + OTHER + 1
    return numbers


def _imports_another(path: Path) -> InputError:
    return InputError(
        f"{path} imports another ontology, and nothing is fetched from the web. Merge them into one file."
    )
