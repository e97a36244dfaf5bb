from explainable_qe.records import Failure


def test_assess_many_takes_pairs_and_dicts(tiny):
    given = [("apple", "appleo"), ["apple", "appleo"], {"src": "apple", "mt": "appleo", "ref": "x"}]
    given += [{"source": "apple", "translation": "appleo", "id": "k", "target_language": "de"}]
    *sound, text, triple, keys = tiny.assess_many([*given, "apple", ("a", "b", "c"), {"src": "apple"}])
    assert [(each.id, each.pair.translation.raw) for each in sound] == [(key, "appleo") for key in "123k"]
    assert sound[-1].target_language == "de"
    assert all(isinstance(each, Failure) for each in (text, triple, keys))
    assert ("(source, translation) pair" in text.error, "no translation" in keys.error) == (True, True)
