"""The table of contexts against HermiT, and ontologies as people save them."""

import io
from itertools import product

import owlready2 as owl
import pytest
import rdflib

from lpami import InputError
from lpami.derive.ontology import reasoning
from lpami.runtime.progress import silent

OWN = """
:Reading a owl:Class ; rdfs:subClassOf :Activity ; rdfs:label "reading a book"@en .
:Studying a owl:Class ;
    owl:equivalentClass [ a owl:Restriction ; owl:onProperty :hasActivity ; owl:someValuesFrom :Reading ] .
:Dinner a owl:Class ; rdfs:subClassOf :Eating .
:Dining a owl:Class ; rdfs:subClassOf :HavingMeal ;
    owl:equivalentClass [ a owl:Restriction ; owl:onProperty :hasActivity ; owl:someValuesFrom :Dinner ] .
:Commuting rdfs:subClassOf :Travelling . :Travelling a owl:Class ; rdfs:subClassOf :Context .
"""


@pytest.fixture(scope="module")
def table():
    return reasoning.classify_all(reasoning.BUILT_IN, silent)


def test_every_combination_is_classified_as_hermit_classifies_an_individual_of_it(table):
    triples = reasoning.read_triples(reasoning.BUILT_IN)
    world = reasoning.opened(triples)
    names = [[None, *(each.name for each in reasoning.named(world, part).subclasses())] for part in reasoning.PARTS]

    def individuals(world, combinations):
        named = {each.name: each for each in (*world.classes(), *world.properties())}
        with world.get_ontology("urn:test#"):
            made = [named["Context"]() for _ in combinations]
            for context, combination in zip(made, combinations, strict=True):
                for part, value in zip(reasoning.PARTS, combination, strict=True):
                    if value:
                        setattr(context, f"has{part}", named[value]())
                    else:
                        context.is_a.append(named[f"has{part}"].exactly(0))
        reasoning.reason(world, silent)
        return made

    possible = [each for each in product(*names) if table.outcome(each) != "inconsistent"]
    for combination, context in zip(possible, individuals(world, possible), strict=True):
        classes = sorted(
            each.name for each in context.is_a if isinstance(each, owl.ThingClass) and each.name != "Context"
        )
        assert table.outcome(combination) == (" + ".join(classes) or "unidentified"), combination
    impossible = {each[:2] for each in product(*names)} - {each[:2] for each in possible}
    assert impossible == {("InVehicle", place) for place in ("Home", "Office", "Restaurant", "Gym", "Shop")}
    with pytest.raises(owl.OwlReadyInconsistentOntologyError):
        individuals(reasoning.opened(triples), [("InVehicle", "Home", None)])


@pytest.mark.parametrize(
    ("combination", "outcome"),
    [
        (("LYING_DOWN", "home", None), "Sleeping"),
        (("lying down", "home", "joy"), "unidentified"),
        (("sitting", "work", "anger"), "OfficeWork"),
        (("sitting", "work", "sadness"), "unidentified"),
        (("jogging", "place 7", None), "Exercising"),
        (("sitting", "place 7", None), "unidentified"),
    ],
)
def test_labels_find_their_classes(table, combination, outcome):
    assert table.outcome(combination) == outcome


def test_an_edited_ontology_is_read_in_rdf_xml_under_any_name(write):
    graph = rdflib.Graph().parse(io.StringIO(reasoning.BUILT_IN.read_text() + OWN), format="turtle")
    table = reasoning.classify_all(write(graph.serialize(format="xml"), "contexts.ttl"), silent)
    assert table.outcome(("Reading a book", "home", None)) == "Studying"
    assert [table.outcome((meal, None, None)) for meal in ("dinner", "lunch")] == ["Dining", "HavingMeal"]
    assert table.outcome(("in vehicle", None, None)) == "Commuting"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (':Office rdfs:label "park" .', "'park' stands for both"),
        (":Sitting rdfs:subClassOf :Standing .", "nothing can be Sitting"),
        (":Oops a", "is not Turtle"),
        ("<urn:lpami:context> owl:imports <http://127.0.0.1:9/other> .", "nothing is fetched"),
        (":x a owl:NamedIndividual, :Home, :Office .", "contradicts itself"),
    ],
)
def test_a_faulty_ontology_is_explained(write, more, message):
    with pytest.raises(InputError, match=message):
        reasoning.classify_all(write(reasoning.BUILT_IN.read_text() + more, "contexts.ttl"), silent)
