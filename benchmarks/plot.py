"""Plots models' accuracy on a labelled corpus against their speed on news. Needs matplotlib.

python benchmarks/plot.py CORPUS PLOT.png BERT_TC MODEL...

BERT_TC is what `ceevent evaluate` gave recipe `bert`. It is drawn at the yardstick's speed.
"""

import sys

import yardstick
from matplotlib import pyplot, ticker
from speed import UNSEEN, first, rate, read_articles

from ceevent_core import load_model
from ceevent_core.corpora import Problems, read_corpus
from ceevent_core.evaluation.scores import Scores

POINTS = "offset points"


def main():
    corpus, output, bert_f1, *names = sys.argv[1:]
    documents, articles = read_corpus([corpus], Problems()), read_articles(UNSEEN)
    figure, axes = pyplot.subplots(figsize=(6.4, 3.6), layout="constrained")
    bert = yardstick.characters_a_second(articles), float(bert_f1)
    axes.plot(*bert, "o", color="#777777")
    axes.annotate("bert", bert, (7, -3), textcoords=POINTS)
    for model in map(load_model, names):
        found = model.extract_many(d.text for d in documents)
        scores = Scores([d.events for d in documents], found)
        speed = rate(model, list(first(articles, 3 * rate(model, articles[:3]))))
        f1, (low, high) = scores["TC"].f1, scores.interval("TC")
        axes.errorbar(speed, f1, [[f1 - low], [high - f1]], fmt="o", color="#2f6fc4", capsize=3)
        axes.annotate(model.recipe.name, (speed, f1), (-22, -3), textcoords=POINTS, ha="right")
        measures = (f"{name} {scores[name].f1:.1f}" for name in ("TI", "TC", "AC"))
        print(f"{model.recipe.name:10}{speed:10,.0f}", *measures)
    axes.set(xscale="log", xlabel="characters a second, one core", ylabel="TC F1, 95% interval")
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    axes.margins(0.15)
    axes.grid(alpha=0.3)
    figure.savefig(output, dpi=110)


if __name__ == "__main__":
    main()
