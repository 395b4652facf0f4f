"""Secrets known by their place: in a URL, a header, a key file or a pair with a user's name.

In each pattern the group `secret` is masked whatever it looks like, unless it only refers to a
secret. A pattern is tried only on a text that holds both its word and its piece of text.
"""

from recalld.masking.patterns import PASSWORD, PREDICATE, QUOTED, VALUE, Places, mask_group, pattern
from recalld.masking.programs import PROGRAMS

# A password beside a user's name, where another address, a path or a link could stand too.
_LOOSE = (
    r"(?![\w.+-]{1,60}@[\w-]{1,60}\.\w)[^\s/\\:\"'`(\[]{3,100}[^\s/\\:\"'`.,;)*]"
    r"(?=[.,;)*]{0,3}(?:[\s\"'`]|$))"
)
_NO_PROSE = rf"(?!(?i:{PREDICATE.removeprefix('(?i)')})(?![^\s.,;)]))"
_MIXED = r"(?=[^\s.]{0,60}[A-Za-z][\d!#$%&*])(?![\w-]{1,60}\.[a-z]{1,4}\b)"  # and no file's name
_LIKELY = rf"{_MIXED}(?P<secret>{_LOOSE})"
_ACCOUNT = rf"`?[\w.-]{{2,60}}+`? ?[/:] ?`?{_LIKELY}"

# These have no word of their own.
_SIGNS = {
    "-----": (
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?P<secret>"
        r"(?s:(?!-----).)++(?=-----END)|(?:(?:\s|\\[rn])++[A-Za-z0-9+/=]{16,}+)++)",
        r"(?<![\w+/=])(?P<secret>[A-Za-z0-9+/=]++)\s{1,4}-----END [A-Z0-9 ]{0,30}PRIVATE KEY",
    ),
    "@": (
        r"://[^\s:/\[]{0,100}:(?!\d{1,5}[/?#])(?P<secret>[^\s\"'<>]{1,200})@(?=[\w\[])",
        r"://(?P<secret>[\w-]{16,200}+)@",
        # A URL without its scheme, and no version or digest
        rf":(?<=\w:)(?<!mailto:)(?<!npm:){_MIXED}(?P<secret>[^\s:/@\"'`]{{6,100}}+)@"
        r"(?!sha\d|v?\d+\b(?!\.\d+\.\d+\.))\w",
        # An address, then its password
        rf"@(?<=\w@)[\w.-]{{1,100}}+[`*]{{0,2}} / [`*]{{0,2}}{_NO_PROSE}(?P<secret>{_LOOSE})",
        rf"@(?<=\w@)[\w-]{{1,60}}+\.[a-z.]{{2,60}}+"
        rf"(?:[:\t/]|`?(?: \||,| and| with| -) `?){_LIKELY}",
    ),
    "</": (rf"(?i)(?:{PASSWORD}|secret|token|api_?key)>(?P<secret>[^<\n]{{1,200}})</",),
}

_PLACES: Places = [
    # Elsewhere, digits after the colon are a port, and an @ further on is part of the path.
    ("postgres postgresql mysql mariadb mongodb amqp amqps", "://",
     r"(?:postgres(?:ql)?|mysql|mariadb|mongodb|amqps?)(?:\+\w{1,20})?://[^\s:/\[]{1,100}:"
     r"(?P<secret>\d{1,5}[/?#][^\s\"'<>=]{1,200})@(?=[\w\[])"),
    ("p", " -p ", rf" -[uU] ?[\w.@-]{{1,60}}+ -p [\"']?{_LIKELY}"),
    ("5432", ":5432:", r":5432:[\w*-]{1,60}:[\w*-]{1,60}:(?P<secret>\S++)"),  # .pgpass
    ("tcp", "@tcp(", r":(?P<secret>[^\s:]{1,200})@tcp\("),
    ("slack webhooks", "hooks",
     r"hooks(?:\.slack\.com/[a-z]{1,12}|(?<=/api/webhooks))/(?P<secret>[\w/-]{16,}+)"),
    ("sig signature", "=", r"[?&-][Ss]ig(?:nature)?=(?P<secret>[\w%+/=-]{16,}+)"),
    ("bearer basic token bot apikey", "authorization",
     r"(?i)authorization[\"']?[ \t]{0,4}[:=,][ \t]{0,4}[\"']?"
     r"(?:bearer|basic|token|bot|apikey)[ \t]{1,4}(?P<secret>[\w.~+/=|:-]{8,}+)"),
    ("bearer", "bearer ", r"(?i)\bbearer (?=[a-z._-]{0,40}\d)(?P<secret>[\w.~+/=|-]{12,}+)"),
    ("cookie setcookie", "cookie:",
     r"(?i)cookie: ?[\w.-]{1,60}=(?P<secret>[^\s;\"']++(?:; ?[\w.-]++=[^\s;\"']++)*+)"),
    ("pass", "pass:", r"-[\w-]{0,4}pass(?:in|out|word)? [\"']?pass:(?P<secret>[^\s\"']++)"),
    ("machine", "password ",
     r"machine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password (?P<secret>\S++)"),
    ("identified", "by ",
     rf"(?i)identified (?:with \w{{1,40}} )?by (?P<secret>{QUOTED}|\w{{3,60}}+(?=;))"),
    ("value", ":",
     r"(?i)(?:name|key)\"?: ?\"?\w{0,60}?(?:pass(?:word)?|secret|(?:api|auth|access)_(?:key|token))"
     rf"\"?,?\s{{1,40}}\"?value\"?: ?{VALUE}"),
    ("string td value", "password</",
     r"(?i)password</\w{2,4}>\s{0,40}<(?:string|td|value)>(?P<secret>[^<\s]{1,200})</"),
    # In prose
    ("creds credentials", "",
     r"(?i)\bcred(?:ential)?s(?: are|:) [\w.@-]{1,60}(?::| / )(?P<secret>[!-~]{4,}+)"),
    *(
        (name.split()[0], name, rf"(?i)\b{name}(?: (?:with|as|is|are|using)|:) {_ACCOUNT}")
        for name in ("login", "log in", "sign in", "credentials", "creds", "account")
    ),
    ("admin root", " / ", rf"\b(?:admin|root)`? / `?{_LIKELY}"),
    ("admin", "admin:", rf"admin(?<!\Sadmin):{_LIKELY}"),
    ("admin root", "|", rf"\| (?:admin|root) +\| `?(?=\S{{8}}){_LIKELY}"),
    ("login log sign", "in as ", rf"in as \S{{2,60}} (?:with|using) `?{_LIKELY}"),
    ("u", " p", rf"(?i)\bu[:=] ?\S{{2,60}}+[ ,/]{{1,3}}p[:=] ?{_LIKELY}"),
    ("wifi fi wlan wpa wpa2 wpa3", "",
     rf"(?i)\b(?:wi-?fi|wlan|wpa\d?)[ _-](?:key|code|psk)(?: is|:| ?=)? ?[`\"']?{_LIKELY}"),
    ("pin otp", "",
     r"(?i)(?<![a-z])(?:pin|otp)(?:[ _]?(?:code|number))?[\"']?(?: is:?|:| ?=) ?[`\"']?"
     r"(?P<secret>\d{4,8}+)(?![.-]?\w)"),
    ("licence license product activation recovery", "key",
     r"(?i)(?:licen[cs]e|product|activation|recovery)[ _]key(?: is|:| ?=) ?[`\"']?"
     r"(?=[a-z-]{0,60}\d)(?P<secret>[a-z\d]{4,8}+(?:-[a-z\d]{4,8}+){2,8})"),
    ("passe senha wachtwoord kennwort", ":",
     rf"(?i)(?:mot de passe|senha|wachtwoord|kennwort) ?: {_LIKELY}"),
    ("password", "/",
     rf"(?i)\buser(?:name)? ?/ ?password(?::| is| are) [\w.@-]{{1,60}} ?/ ?(?P<secret>{_LOOSE})"),
    ("password", " password",
     r"(?i)(?<!\S)(?=[a-z]{0,60}[\d!#%&*@])(?P<secret>\S{6,200}+) (?:as|is) "
     r"(?:the|my|your|our) (?:\w{1,20} )?password\b"
     r"(?! (?!(?:for|to|of|on|in|at|and|but|when|after|during|if|now|here|please)\b)\w)"),
    ("password", "the password",
     rf"(?i)\b(?:type|enter|put|fill in) (?P<secret>{QUOTED}|{_MIXED}\S{{6,100}}+)"
     r" in(?:to)? the password\b"),
    ("password", " with ",
     rf"(?i)password (?:field|box|input) with (?P<secret>{QUOTED}|{_MIXED}{_LOOSE})"),
    ("password", "app password",
     r"(?i)app password(?: is:?|:) (?P<secret>[a-z]{4}(?: [a-z]{4}){3})\b"),
    ("phrase passphrase", "",
     r"(?i)(?:pass ?|seed |recovery )phrase(?: is|:) (?!(?:not|in|the|an?|wrong|\w+ed) )"
     r"(?P<secret>[a-z]{3,12}(?: [a-z]{3,12}){3,23})\b"),
]  # fmt: skip


def _by_word(places: Places) -> dict[bytes, list[tuple[str, str]]]:
    index: dict[bytes, list[tuple[str, str]]] = {}
    for words, piece, place in places:
        for word in words.encode().split():
            index.setdefault(word, []).append((piece, place))
    return index


_BY_WORD = _by_word(_PLACES + PROGRAMS)
_WORDS = frozenset(_BY_WORD)
_ONLY_WORDS = bytes(c if bytes([c]).isalnum() else ord(" ") for c in range(256))


def mask_placed(text: str, lowered: str) -> str:
    for sign in _SIGNS:
        if sign[0] in text and sign in text:  # one character is far quicker to look for
            for place in _SIGNS[sign]:
                text = pattern(place).sub(mask_group, text)
    spaced = lowered.replace("\\n", " ").replace("\\t", " ") if "\\" in lowered else lowered
    words = spaced.encode("ascii", "replace").translate(_ONLY_WORDS).split()
    if _WORDS.isdisjoint(words):
        return text
    for word in sorted(_WORDS.intersection(words)):
        for piece, place in _BY_WORD[word]:
            if piece in lowered:
                text = pattern(place).sub(mask_group, text)
    return text
