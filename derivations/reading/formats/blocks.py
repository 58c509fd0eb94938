"""The names by which authors mark theorems, proofs, examples and their kin."""

import re

_NAMES = {
    "theorem": "thm theo satz théorème teorema теорема 定理",
    "lemma": "lem lemme lema лемма 補題 引理",
    "proposition": "prop prp 命題",
    "corollary": "cor coro korollar corollaire 系 推论",
    "definition": "def defn defi dfn définition definición определение 定義 定义",
    "proof": "pf beweis preuve démonstration demostración доказательство 証明 別証明 略証 证明",
    "example": "ex exm exa eg exmp beispiel exemple ejemplo пример 例 例題 例题",
    "exercise": "exr exer problem prob question aufgabe übung exercice задача 問題 問 演習 練習 練習問題 习题",
    "solution": "sol soln answer lösung solución решение 解答 解答例 解 略解 別解 答",
    "remark": "rem rmk note bemerkung remarque замечание 注意 注 補足",
    "claim": "主張",
    "conjecture": "cnj 予想",
    "assumption": "仮定",
    "counterexample": "反例",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in (kind, *names.split())}
_SENTENCE = re.compile(r"[A-Za-z]+ (?!of |to |for )[a-z]{2}")
_FIRST_WORD = re.compile(r"[^\W\d_]+")


def kind_of(title: str) -> str | None:
    """The English name of the block that a title such as "Theorem 2 (Bayes)" or "平均値の定理" opens."""
    word = _FIRST_WORD.match(title.strip().lower())
    if word is None:
        return None
    return _KINDS.get(word[0]) or (None if word[0].isascii() else _KINDS.get(word[0][-2:]))


def kind_of_lead_in(title: str) -> str | None:
    """Words that are stressed at the start of a paragraph, such as "Note that", need not name a block."""
    return None if title[0].islower() or _SENTENCE.match(title) else kind_of(title)
