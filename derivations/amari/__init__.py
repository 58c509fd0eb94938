"""One listener's notes on Shun-ichi Amari's second seminar on mathematical neuroscience, encoded line by line."""

from derivations import Article
from derivations.amari import activity, distance, layer, limits, metric, rate, stability

notes = Article(
    "Random neural networks: the seminar notes, checked",
    layer.section,
    rate.section,
    stability.section,
    distance.section,
    limits.section,
    activity.section,
    metric.section,
    introduction=(
        "This report checks 甘利俊一先生の第二回数理脳科学セミナー参加メモ, one listener's notes on Shun-ichi Amari's "
        "second seminar on mathematical neuroscience. Their author invites corrections. An error here is an error of "
        "the notes, and says nothing of the seminar. Each error is charged once, to its own line, and later lines are "
        "judged as if it had been mended. Where the notes make a claim in words, or skip a step, the formula that "
        "we check is our own."
    ),
    source="amari-seminar.txt",
    sha256="74be35cd666bfc041b3a08b5e11b2db145f67000151d7af83125e1bccb9db86f",
)
