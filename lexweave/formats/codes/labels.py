"""The words with which legislatures name the levels of a law, in English, French, German and Spanish."""

_WORDS = {
    "book": "book livre buch libro",
    "title": "title titre titel título titulo",
    "subtitle": "subtitle sous-titre untertitel subtítulo",
    "division": "division abschnitt",
    "subdivision": "subdivision unterabschnitt sous-section subsección",
    "part": "part partie teil parte",
    "subpart": "subpart sub-part",
    "chapter": "chapter chapitre kapitel hauptstück capítulo capitulo",
    "subchapter": "subchapter sub-chapter sous-chapitre unterkapitel",
    "article": "article articles art. arts. art artikel artículo artículos articulo",
    "subarticle": "subarticle",
    "section": "section sections sec. secs. sec sect. § §§ sección seccion",
    "rule": "rule règle regel regla",
    "schedule": "schedule",
    "annex": "annex annexe annexure anlage anhang anexo",
    "appendix": "appendix appendice apéndice",
    "protocol": "protocol protocole protokoll protocolo",
    "amendment": "amendment",
}
LEVELS = {word: level for level, words in _WORDS.items() for word in words.split()}
# They follow the body of a law, and number their contents afresh.
ATTACHMENTS = ("schedule", "annex", "appendix", "protocol")
# A Spanish law ends in these, and each kind has its own numbers.
CLOSING_PROVISIONS = tuple(f"disposición {kind}" for kind in ("adicional", "transitoria", "derogatoria", "final"))
LEVELS |= {kind: kind for kind in CLOSING_PROVISIONS}
PREAMBLES = frozenset(["preamble", "recitals", "préambule", "präambel", "preámbulo", "exposición de motivos"])
