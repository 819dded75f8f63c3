"""Only English notes get an emotion. The texts are made up."""

import pytest

from lpami import InputError
from lpami.recognition.emotion.classifier import EmotionRecogniser
from lpami.runtime.progress import silent

ENGLISH = (
    *("ok", "OK!", "so happy!!", "sad", "awesome", "lol", "hahaha", "ugh", "omg yes", "sooo goood", "thx", "in pain"),
    *("love it 😍", "Dinner at Café Müller", "10/10", "see https://example.org/de/warum-nicht", "I MISS HER"),
    "We said merci and left, and I was relieved that it was over.",
)
OTHERS = (
    *("Mon chat a disparu, j'ai pleuré toute la nuit.", "Heute war ein schrecklicher Tag", "¡Qué alegría verte!"),
    *("sono molto stanca", "ik ben zo boos", "jestem zły", "çok mutluyum", "hari ini aku sedih", "bin müde"),
    *("今日は最悪だった", "好", "너무 행복해", "мне страшно", "أنا حزين", "बहुत खुश हूँ", "ICH HASSE DAS"),
)


def test_short_english_is_read_and_other_languages_are_not():
    can_read = EmotionRecogniser(silent).can_read
    assert [text for text in (*ENGLISH, *OTHERS) if can_read(text)] == [*ENGLISH]


def notes(texts):
    return "time,text\n" + "".join(f'2024-01-{day:02} 21:00,"{text}"\n' for day, text in enumerate(texts, 1))


def test_an_import_gives_other_languages_no_emotion_and_says_so(log, write):
    [report] = log.imports.add(write(notes(["so happy!!", *OTHERS[:3], "My dog died and I am so sad."]))).sources
    assert (report.stored, report.reasons) == (2, {"not in English, so given no emotion": 3})
    assert [row["e.label"] for row in log.db.query("MATCH (e:Event) RETURN e.label ORDER BY e.at")] == [
        "joy",
        "sadness",
    ]
    assert [row.text for row in log.imports.rejected()] == [""] * 3
    with pytest.raises(InputError, match="2 texts can be given no emotion: the model reads only English"):
        log.imports.add(write(notes(OTHERS[:2]), "foreign.csv"))
