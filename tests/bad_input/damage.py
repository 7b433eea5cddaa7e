"""Seeded ways to damage a good file. FUZZ=50 tries fifty times as many, with new seeds."""

import io
import os
import time
import zipfile
from contextlib import contextmanager, suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from neural_kwic.errors import UserError
from tests.concordance.samples import zipped

FUZZ = int(os.environ.get("FUZZ", "1"))
MOST_SECONDS = 5

SIGNS = [
    *"\t\t\n\n\r,;|#\"'()[]{}<>【】［］《》※＃｜\\/*^$.+?-=_%& 　。\0\x1a\x1e\x1f\ufeff\u2028\u0301𠮷²٣",
    *("", '""', "\r\n", "\n\n", "^.*$", "0", "1", "-1", "1e999", "nan", "4294967296", "9" * 30),
]


def examples(count):
    return settings(
        max_examples=count * FUZZ,
        derandomize=FUZZ == 1,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@contextmanager
def result_or_message():
    """Anything else that is raised fails the test, and so does slow work."""
    start = time.process_time()
    with suppress(UserError):
        yield
    assert time.process_time() - start < MOST_SECONDS


@st.composite
def edited(draw, samples, pieces):
    """Text or bytes with a few stretches replaced or repeated, or with the end cut off."""
    content = draw(st.sampled_from(samples))
    random = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 4))):
        start = random.randint(0, len(content))
        end = start + random.choice([0, 0, 1, 1, 1, 2, 4, 8, 30, 200, len(content)])
        new = content[start:end] * 3 if random.random() < 0.1 else draw(pieces)
        content = content[:start] + new + content[end:]
    return content


@st.composite
def overwritten(draw, samples):
    """Bytes of the same length, so that the offsets in a binary file still lead somewhere."""
    content = bytearray(draw(st.sampled_from(samples)))
    random = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 4))):
        content[random.randrange(len(content))] = random.choice(
            [0, 1, 127, 255, *random.randbytes(2)]
        )
    return bytes(content)


def texts(samples, words=()):
    """Edited samples, and texts made only of the signs and words that a reader looks for."""
    pieces = st.sampled_from(SIGNS) | st.sampled_from(words or SIGNS) | st.text(max_size=2)
    return st.one_of(*[edited(samples, pieces)] * 3, st.lists(pieces, max_size=30).map("".join))


def binaries(samples):
    return overwritten(samples) | edited(samples, st.binary(max_size=4))


def text_files(samples, words=()):
    encodings = st.sampled_from(["utf-8", "utf-8", "utf-8-sig", "utf-16", "cp932"])
    saved = st.builds(str.encode, texts(samples, words), encodings, st.just("replace"))
    damaged = binaries([sample.encode(each) for sample in samples for each in ("utf-8", "utf-16")])
    return st.integers(0, 9).flatmap(lambda n: saved if n < 8 else damaged | st.binary())


@st.composite
def workbooks(draw, samples):
    """Sound as a zip, with one part's XML edited."""
    with zipfile.ZipFile(io.BytesIO(draw(st.sampled_from(samples)))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    read = [name for name in parts if any(word in name for word in ("sheet", "shared", "content"))]
    name = draw(st.sampled_from(read) | st.sampled_from(list(parts)))
    parts[name] = draw(edited([parts[name]], st.sampled_from([*SIGNS, "9999", "ZZ", "A0"])))
    return zipped(parts)


json_values = st.recursive(
    st.sampled_from(
        [None, True, -1, 0, 1, 21, 2**31, 2**70, 0.5, 1e308, "", "..", "\0", "teacher"]
    ),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


@st.composite
def altered(draw, value):
    """A JSON value with one part, at any depth, replaced or removed."""
    if not value or not isinstance(value, dict | list) or draw(st.integers(0, 9)) == 9:
        return draw(texts([value]) | json_values if isinstance(value, str) else json_values)
    value = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.integers(0, 5)) == 5:
        del value[key]
    else:
        value[key] = draw(altered(value[key]))
    return value
