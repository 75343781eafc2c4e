"""Every estimator from its textbook formula, over dictionaries, with none of the engine's code."""

import random
from collections import Counter, defaultdict
from functools import cache

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
RECURSIVE = ("jelinek-mercer", "witten-bell", "absolute", "katz", "kneser-ney")
METHODS = ("mle", "laplace", "lidstone", *RECURSIVE)
SAM = ["I am Sam", "Sam I am", "I do not like green eggs and ham"]


def corpus(seed, sentences=30, types=12, longest=10):
    """Token lists with Zipf's law and with repeats, so that long n-grams recur."""
    dice = random.Random(seed)
    words = [f"w{number}" for number in range(types)]
    weights = [1 / rank for rank in range(1, types + 1)]
    made = []
    for _ in range(sentences):
        head = dice.choice(made)[: dice.randint(1, longest)] if made and dice.random() < 0.3 else []
        made.append(
            head + dice.choices(words, weights, k=dice.randint(not head, longest - len(head)))
        )
    return made


def lines(sentences):
    return "\n".join(map(" ".join, sentences)) + "\n"


def histories(sentences):
    """Each (context, token) of some sentences."""
    for sentence in sentences:
        padded = [START, *sentence, END]
        for place in range(1, len(padded)):
            yield padded[:place], padded[place]


def total(model, context):
    return sum(model.prob(token, context) for token in model.vocabulary)


class Oracle:
    def __init__(self, sentences, order, method, parameter=None, min_count=1, prune=0):
        self.order, self.method = order, method
        self.prune = (0, prune) if isinstance(prune, int) else prune
        defaults = {"lidstone": 0.1, "absolute": 0.75, "jelinek-mercer": (0.8, 0.6, 0.2, 0.1)}
        self.parameter = parameter or defaults.get(method, 1 if method == "laplace" else None)
        uses = Counter(token for sentence in sentences for token in sentence)
        self.vocabulary = {END, UNKNOWN, *(word for word in uses if uses[word] >= min_count)}
        self.counts = Counter()
        for context, token in histories(map(self.known, sentences)):
            for length in range(min(order, len(context) + 1)):
                self.counts[*context[len(context) - length :], token] += 1
        preceded = Counter(gram[1:] for gram in self.counts)
        self.after, self.count_of_counts = defaultdict(dict), defaultdict(Counter)
        for gram, count in self.counts.items():
            if method == "kneser-ney" and len(gram) < order and gram[0] != START:
                count = preceded[gram]
            self.after[gram[:-1]][gram[-1]] = count
            self.count_of_counts[len(gram)][count] += 1
        self._smoothed = cache(self._smooth)

    def known(self, tokens):
        return [
            token if token in self.vocabulary or token == START else UNKNOWN for token in tokens
        ]

    def _window(self, context):
        return tuple(self.known(context)[max(len(context) + 1 - self.order, 0) :])

    def distribution(self, context):
        return self._smoothed(self._window(context))

    def prob(self, token, context):
        return self.distribution(context)[self.known([token])[0]]

    def longest_match(self, token, context):
        gram = (*self._window(context), *self.known([token]))
        found = (len(gram) - at for at in range(len(gram)) if self._survives(gram[at:]))
        return next(found, 1)

    def _survives(self, gram):
        return self.counts[gram] > self.prune[: len(gram)][-1]

    def counted(self, context):
        """The relative counts after the longest context that was seen."""
        window = self._window(context)
        while not self.after[window]:
            window = window[1:]
        return normalised({word: self.counts[*window, word] for word in self.after[window]})

    def _smooth(self, context):
        seen, size = self.after[context], len(self.vocabulary)
        tokens = sum(seen.values())
        if self.method not in RECURSIVE:
            gamma = 0 if self.method == "mle" else self.parameter
            whole = (tokens + gamma * size) or 1
            return {word: (seen.get(word, 0) + gamma) / whole for word in self.vocabulary}
        lower = self._smoothed(context[1:]) if context else dict.fromkeys(self.vocabulary, 1 / size)
        if not seen:
            return lower
        whole = tokens + len(seen) * (self.method == "witten-bell")
        kept = {
            word: self._discounted(count, len(context) + 1)
            for word, count in seen.items()
            if self._survives((*context, word))
        }
        if self.method == "katz" and whole - sum(kept.values()) < 1e-9:  # it discounted nothing
            whole += 1
        spare = 1 - sum(kept.values()) / whole
        if self.method != "katz":
            return {word: kept.get(word, 0) / whole + spare * lower[word] for word in lower}
        unseen = sum(lower[word] for word in lower if word not in kept)
        if unseen < 1e-12:
            return dict.fromkeys(lower, 0.0) | normalised(kept)
        return {w: kept[w] / whole if w in kept else spare * lower[w] / unseen for w in lower}

    def _discounted(self, count, order):
        n = self.count_of_counts[order]
        given = self.parameter[:order][-1] if isinstance(self.parameter, tuple) else self.parameter
        if self.method == "jelinek-mercer":
            return count * given
        if self.method == "witten-bell":
            return count
        if given is not None:
            return count - given
        if self.method == "katz":
            return _good_turing(count, n)
        discounts = {1: 0.5, 2: 1.0, 3: 1.5}
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            found = {
                1: 1 - 2 * y * n[2] / n[1],
                2: 2 - 3 * y * n[3] / n[2],
                3: 3 - 4 * y * n[4] / n[3],
            }
            discounts = found if min(found.values()) > 0 else discounts
        return count - discounts[min(count, 3)]


def _good_turing(count, n):
    for k in (5, 4, 3, 2):
        if all(n[c] for c in range(1, k + 2)) and (tail := (k + 1) * n[k + 1] / n[1]) < 1:
            star = {c: (c + 1) * n[c + 1] / n[c] for c in range(1, k + 1)}
            ratios = {c: (star[c] / c - tail) / (1 - tail) for c in star}
            if all(0 < ratio < 1 for ratio in ratios.values()):
                return count * ratios.get(count, 1)
    return count - 0.5


def normalised(weights):
    whole = sum(weights.values())
    return {key: weight / whole for key, weight in weights.items() if weight}
