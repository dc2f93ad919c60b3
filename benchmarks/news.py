"""Checks the model `news` against a keyword list, people's labels, and a second labelling.

python models/prepare.py && CEEVENT_DATA=... python benchmarks/news.py [MODEL]
"""

import os
import sys
from collections import Counter
from pathlib import Path

from ceevent_core import load_model
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.scores import Scores

DATA = Path(os.environ["CEEVENT_DATA"])

# Their label, as a type in FewFC and as words of a trigger in CEC, and our types for it.
FEWFC = {
    "起诉": "Justice.Sue Justice.Charge-Indict Justice.Appeal",
    "判决": "Justice.Convict Justice.Sentence Justice.Acquit",
    "收购": "Transaction.Transfer-Ownership",
}
CEC = {
    "死 亡 遇难 丧生 罹难 杀": "Life.Die",
    "受伤 重伤 轻伤 炸伤 烧伤 撞伤 负伤 灼伤 砸伤 划伤 擦伤 中毒": "Life.Injure",
    "袭 攻击 枪击 开枪 交火 枪战 劫持 射击": "Conflict.Attack",
    "火灾 起火 大火 着火 失火 山火 纵火 自燃": "Disaster.Fire",
    "地震 余震 强震": "Disaster.Earthquake",
}


def corpus(*names):
    return read_corpus([f"build/corpora/news-{name}.jsonl" for name in names], Problems())


def f1(gold, found):
    shared = sum(len(a & b) for a, b in zip(gold, found, strict=True))
    p, r = (100 * shared / max(1, sum(map(len, side))) for side in (found, gold))
    return 2 * p * r / (p + r or 1), f"P {p:.1f}, R {r:.1f}"


def types_of(events):
    return [{event.type for event in own} for own in events]


def against_keywords(model):
    """The list is every training trigger that is right often enough, by a share chosen on dev."""
    train, dev, test = corpus("train", "written"), corpus("dev"), corpus("test")
    hits = Counter(pair for d in train for pair in {(e.trigger, e.type) for e in d.events})
    uses = {word: sum(word in d.text for d in train) for word, _ in hits}

    def listed(documents, share):
        pairs = [pair for pair, count in hits.items() if count / (uses[pair[0]] + 1) >= share]
        found = [{type_ for word, type_ in pairs if word in d.text} for d in documents]
        return f1(types_of(d.events for d in documents), found)

    share = max((step / 20 for step in range(1, 14)), key=lambda share: listed(dev, share))
    found = types_of(model.extract_many(d.text for d in test))
    print("Types in a sentence, keyword list: F1 {:.1f} ({})".format(*listed(test, share)))
    print("  the model: F1 {:.1f} ({})".format(*f1(types_of(d.events for d in test), found)))


def against_people(model):
    """FewFC by sentence, as it marks only a sentence's main events. CEC by overlapping triggers."""
    documents = read_corpus([DATA / "fewfc/test.jsonl"], Problems())
    found = types_of(model.extract_many(d.text for d in documents))
    for theirs, ours in FEWFC.items():
        gold = [own & {theirs} for own in types_of(d.events for d in documents)]
        score = f1(gold, [{theirs} if own & set(ours.split()) else set() for own in found])
        print(f"FewFC {theirs}, {sum(map(len, gold))} sentences:", "F1 {:.1f} ({})".format(*score))

    documents = read_corpus([DATA / "cec/test"], Problems())
    found = list(model.extract_many(d.text for d in documents))
    for words, ours in CEC.items():
        gold, matched = [], []
        for document, events in zip(documents, found, strict=True):
            own = [e for e in document.events if any(w in e.trigger for w in words.split())]
            start_of = {at: e.start for e in own for at in range(e.start, e.end)}
            gold.append({e.start for e in own})
            matched.append({start_of.get(e.end - 1, -e.end) for e in events if e.type == ours})
        score = f1(gold, matched)
        print(f"CEC {ours}, {sum(map(len, gold))} triggers:", "F1 {:.1f} ({})".format(*score))


def agreement():
    first, second = {d.text: d.events for d in corpus("dev", "test")}, corpus("twice")
    scores = Scores([first[d.text] for d in second], [d.events for d in second])
    measures = (f"{name} {scores[name].f1:.1f}" for name in ("TI", "TC", "AI", "AC"))
    print(f"Two labellings of {len(second)} sentences:", *measures)


if __name__ == "__main__":
    news = load_model(sys.argv[1] if sys.argv[1:] else "news")
    against_keywords(news)
    against_people(news)
    agreement()
