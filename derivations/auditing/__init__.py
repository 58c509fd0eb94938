"""From text to verdicts: a pasted claim, or a document's steps in order, with the rule for accusing one."""
