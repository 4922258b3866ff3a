import derive
from derive.library import load, names, standalone


def test_the_printed_library_reads_back():
    text = standalone(load(*names()).values())
    lines = text.splitlines()
    claims = [r for r in derive.check(text, "tex") if r.place.display and r.verdict != "given"]
    assert sum(result.verdict != "open" for result in claims) >= 0.9 * len(claims) > 300
    for result in claims:
        before = lines[result.place.sign.line - 4 : result.place.sign.line]
        is_recorded = any("A mistake" in line for line in before)
        assert result.verdict in (
            ("refuted", "open") if is_recorded else ("proved", "tested", "open")
        )
