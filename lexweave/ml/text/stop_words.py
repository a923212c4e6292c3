"""Words that say nothing about a provision's subject.

General lists drop words that are subjects in law, such as interest, name, title, amount, bill, fire, mine, will, found,
fill, call, serious, system, own, full and third. These have only words of grammar.
"""

_ENGLISH = """
    a an the this that these those such each every either neither both any all some no other others another same
    i me my myself we us our ours ourselves you your yours yourself he him his himself she her hers herself it its
    itself they them their theirs themselves anyone anything someone something
    who whom whose which what when where why how whoever whatever whichever whenever wherever whether
    am is are was were be been being become becomes has have had having do does did
    can cannot could may might must shall should would
    and or nor but if unless because although though while whereas than then so as not also only too very there here
    however otherwise therefore thus more most less many much
    about above across after against along among around at before below between beyond by during except for from in
    into of off on onto out over per since through throughout to toward towards under until up upon via with within
    without
    hereby herein hereof hereafter thereby therein thereof thereto thereafter thereupon whereby wherein etc
"""
_CHINESE = "的 了 和 与 及 或 或者 以及 在 是 为 对 由 向 从 并 其 之 等 有 不 该 本 以 于 应当 可以 不得 其他"
# "Title" is not among them, since it is also what an owner has.
_OF_DRAFTING = "section subsection paragraph chapter article pursuant 下列 规定 依照 按照"

FUNCTION_WORDS = frozenset(_ENGLISH.split() + _CHINESE.split())
STOP_WORDS = FUNCTION_WORDS.union(_OF_DRAFTING.split())
