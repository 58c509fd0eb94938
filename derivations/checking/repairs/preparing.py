"""Candidates in the form that a model's points give a value to, without putting in the definitions for each anew."""

from derivations.checking.evaluation.failures import Budget, NoValue, Unsettled
from derivations.checking.premises.model import Model
from derivations.checking.premises.rewriting import is_unknown_quantity
from derivations.checking.repairs.edits import Site
from derivations.checking.structure import is_call, is_equation, nodes, varied
from derivations.formula.tree import Formula, Head, conjuncts

_ARITHMETIC = frozenset({Head.NUMBER, Head.ADD, Head.NEGATE, Head.MULTIPLY, Head.DIVIDE, Head.POWER, Head.CALL})
_WORK_OF_A_NODE = 12  # unfolding a node takes as long as evaluating so many


class Preparer:
    """The statement is prepared once, and laid beside what it was. Where they match, an edit carries straight over."""

    def __init__(self, model: Model, budget: Budget) -> None:
        self._model, self._budget = model, budget
        claim = model.claim
        equations = [part for fact in claim.assuming for part in conjuncts(fact) if is_equation(part)]
        self._given = [side for fact in equations for side in fact.args if is_unknown_quantity(side)]
        self._images: dict[int, Formula] = {}  # of the statement's nodes, by id
        self._open: set[int] = set()  # those whose arguments are prepared one by one
        self._known: dict[Formula, Formula | None] = {}
        is_recast = model.compares_derivatives or claim.statement.has(Head.PLUS_MINUS)
        self.statement = model.prepare(claim.statement) if is_recast else model.statement
        self._is_plain = self.statement is claim.statement and not equations
        self._work = _WORK_OF_A_NODE * sum(1 for _ in nodes((claim.statement, *claim.assuming, self.statement)))
        self._match(claim.statement, self.statement)

    def _match(self, node: Formula, image: Formula) -> None:
        self._images[id(node)] = image
        if node.head is Head.SYMBOL:
            self._known.setdefault(node, image)
        elif self._has_same_frame(node, image):
            self._open.add(id(node))
            has_name = node.head in (Head.APPLY, Head.INDEXED) and node.args[0].head in (Head.SYMBOL, Head.PRIME)
            for pair in list(zip(node.args, image.args, strict=True))[has_name:]:
                self._match(*pair)

    def _has_same_frame(self, node: Formula, image: Formula) -> bool:
        if (node.head, node.name, len(node.args), varied(node)) != (
            image.head,
            image.name,
            len(image.args),
            varied(image),
        ):
            return False
        if node.head in (Head.APPLY, Head.INDEXED) and node.args[0] != image.args[0]:
            return False
        # An edit may turn f(1) into f(0), of which an assumption gives the value.
        return not any(term.head is node.head and term.symbols & node.symbols for term in self._given)

    def __call__(self, formula: Formula) -> Formula:
        """Any formula in the claim's letters. Raises `NoValue` if it can have none."""
        if self._is_plain:
            return formula
        if (image := self._images.get(id(formula))) is not None:
            return image
        if formula.head in _ARITHMETIC and not is_call(formula, "inner", "norm"):
            return formula.with_args(*map(self, formula.args))
        if formula not in self._known:
            self._known[formula] = self._unfolded(formula)
        if (image := self._known[formula]) is None:
            raise Unsettled("it has no value under the assumptions")
        return image

    def _unfolded(self, formula: Formula) -> Formula | None:
        if not formula.symbols:
            return formula
        if formula.head is not Head.SYMBOL:
            self._budget.spend(self._work)
        try:
            return self._model.prepare(formula)
        except NoValue:
            return None

    def edited(self, site: Site, new: Formula) -> Formula:
        """The whole side, prepared, with `new` at the site."""
        if self._is_plain:
            return site.replaced(new)
        while site.parent and id(site.parent.node) not in self._open:
            new, site = site.in_parent(new), site.parent
        new = self(new)
        while site.parent:
            new, site = site.in_parent(new, self._images[id(site.parent.node)]), site.parent
        return new
