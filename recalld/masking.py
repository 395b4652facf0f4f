"""Secrets out, and user text made inert.

`mask` runs on every string before it is stored, logged or sent. A secret is known by its place
(after `password=`, inside a URL), by a vendor's prefix, or by looking random. Every pattern is
linear, and sits behind a substring test so that ordinary text rarely meets one.

`inert` runs on text that is about to be written where an agent will load it.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise, product
from string import ascii_letters, digits

MASK = "[masked]"

# Patterns are compiled on first use, because a hook imports this module on every tool call.
_pattern: Callable[[str], re.Pattern[str]] = cache(re.compile)


def mask(text: str) -> str:
    """Replace each secret with `[masked]`, and each lone surrogate with U+FFFD."""
    if not text:
        return text
    text = _well_formed(text)
    # Masking one secret can bring the next within reach of a label.
    for _ in range(4):
        masked = _mask_tokens(_mask_placed(text))
        if masked == text:
            break
        text = masked
    return text


# A cut is made this far outside what is kept, so that a secret on the edge is seen whole. Masking
# shortens a text and draws the cut nearer, so one that has a secret is cut again, further out.
_MARGINS = (128, 4_096)


def clip(text: str, limit: int) -> str:
    """The masked start of a text, in time that depends only on `limit`."""
    for margin in _MARGINS:
        window = text[: limit + margin]
        masked = mask(window)
        if window in (text, masked):
            break
    end = len(masked) - (0 if window == text else _cut_word(masked[:-300:-1], MASK[::-1]))
    return masked[: min(limit, end)]


def clip_end(text: str, limit: int) -> str:
    """The masked end of a text, in time that depends only on `limit`."""
    for margin in _MARGINS:
        window = text[-limit - margin :]
        masked = mask(window)
        if window in (text, masked):
            break
    start = 0 if window == text else _cut_word(masked, MASK)
    return masked[max(len(masked) - limit, start) :]


def _cut_word(text: str, harmless: str) -> int:
    """The length of the word that a text starts in, which may be half of a secret.

    Half of a longer word is long enough to be judged by its looks.
    """
    word = _pattern(r"[!-~]{1,256}+(?![!-~])").match(text)
    return word.end() if word and not text.startswith(harmless) else 0


def _well_formed(text: str) -> str:
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


# Secrets known by their place

_PASSWORD = r"pass(?:word|wd|phrase|code)|pwd|(?<![a-z])(?:pass|pw)|密码|口令"
_LABEL = rf"{_PASSWORD}|secret|token|credentials?|key|auth|salt|密钥|秘钥|令牌"
_LABEL_HINTS = (
    *("pass", "pw", "secret", "token", "credential", "key", "auth", "salt"),
    *("密码", "口令", "密钥", "秘钥", "令牌"),
)
_QUOTED = r""""[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|“[^”\n]{1,200}”"""
# Not Chinese, which puts no space after a value, nor typographic punctuation.
_CHARACTER = r"[!-~\u00a1-\u1fff\u20a0-\u20cf]"
_VALUE = rf"(?P<secret>{_QUOTED}|{_CHARACTER}++)"

# In each, the group `secret` is masked whatever it looks like, unless it only refers to a secret.
# They are listed under a piece of text that they cannot match without.
_PLACES = {
    "-----": (
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?P<secret>"
        r"(?s:(?!-----).)++(?=-----END)|(?:(?:\s|\\[rn])++[A-Za-z0-9+/=]{16,}+)++)",
        r"(?<![\w+/=])(?P<secret>[A-Za-z0-9+/=]++)\s{1,4}-----END [A-Z0-9 ]{0,30}PRIVATE KEY",
    ),
    "://": (
        r"://[^\s:/\[]{0,100}:(?!\d{1,5}[/?#])(?P<secret>[^\s\"'<>]{1,200})@(?=[\w\[])",
        # Elsewhere, digits after the colon are a port, and an @ further on is part of the path.
        r"(?:postgres(?:ql)?|mysql|mariadb|mongodb|amqps?)(?:\+\w{1,20})?://[^\s:/\[]{1,100}:"
        r"(?P<secret>\d{1,5}[/?#][^\s\"'<>=]{1,200})@(?=[\w\[])",
        r"://(?P<secret>[\w-]{16,200}+)@",
    ),
    "@tcp(": (r":(?P<secret>[^\s:]{1,200})@tcp\(",),
    "hooks": (r"hooks(?:\.slack\.com/[a-z]{1,12}|(?<=/api/webhooks))/(?P<secret>[\w/-]{16,}+)",),
    "sig": (r"[?&-][Ss]ig(?:nature)?=(?P<secret>[\w%+/=-]{16,}+)",),
    "authorization": (
        r"(?i)authorization[\"']?[ \t]{0,4}[:=,][ \t]{0,4}[\"']?"
        r"(?:bearer|basic|token|bot|apikey)[ \t]{1,4}(?P<secret>[\w.~+/=|:-]{8,}+)",
    ),
    "bearer ": (r"(?i)\bbearer (?=[a-z._-]{0,40}\d)(?P<secret>[\w.~+/=|-]{12,}+)",),
    "cookie:": (r"(?i)cookie: ?[\w.-]{1,60}=(?P<secret>[^\s;\"']++(?:; ?[\w.-]++=[^\s;\"']++)*+)",),
    "curl": (r"\s(?:-u ?|--user[ =])[\"']?[^\s:]{1,100}:(?P<secret>[^\s\"']++)",),
    " -p": (
        rf"\b(?:mysql|mariadb)[^\n|;&]{{0,200}}? -p{_VALUE}",
        rf"\b(?:sshpass|(?:docker|podman|az) login|mongo(?:sh)?)\b[^\n|;&]{{0,200}}? -p ?{_VALUE}",
    ),
    "redis-cli": (rf"redis-cli\b[^\n|;&]{{0,200}}? -a {_VALUE}",),
    "cred": (r"(?i)\bcred(?:ential)?s(?: are|:) [\w.@-]{1,60}(?::| / )(?P<secret>[!-~]{4,}+)",),
    "password": (
        r"(?i)(?<!\S)(?=[a-z]{0,60}[\d!#%&*@])(?P<secret>\S{6,200}+) (?:as|is) "
        r"(?:the|my|your|our) (?:\w{1,20} )?password\b"
        r"(?! (?!(?:for|to|of|on|in|at|and|but|when|after|during|if|now|here|please)\b)\w)",
        r"(?i)app password(?: is:?|:) (?P<secret>[a-z]{4}(?: [a-z]{4}){3})\b",
    ),
    "value": (
        r"(?i)(?:name|key)\"?: ?\"?\w{0,60}?"
        r"(?:pass(?:word)?|secret|(?:api|auth|access)_(?:key|token))"
        rf"\"?,?\s{{1,40}}\"?value\"?: ?{_VALUE}",
    ),
    "phrase": (
        r"(?i)(?:pass ?|seed |recovery )phrase(?: is|:) (?!(?:not|in|the|an?|wrong|\w+ed) )"
        r"(?P<secret>[a-z]{3,12}(?: [a-z]{3,12}){3,23})\b",
    ),
    "machine ": (r"machine \S{1,100}\s{1,9}login \S{1,100}\s{1,9}password (?P<secret>\S++)",),
    "identified by": (rf"(?i)identified by (?P<secret>{_QUOTED})",),
    "</": (rf"(?i)(?:{_PASSWORD}|secret|token|api_?key)>(?P<secret>[^<\n]{{1,200}})</",),
}

_ASSIGNED = (
    rf"(?i)(?P<label>{_LABEL})(?:[_-](?:[a-z0-9]{{1,12}}))?(?:\\?[\"'`]|\*\*)?\]?"
    rf"(?P<link>(?:: ?str)?[ \t]{{0,20}}(?:=>|:=|[=:：＝](?![=:]))(?:\*\*(?= ))?\s{{0,20}})"
)
_SAID = (
    rf"(?i)(?P<label>{_LABEL})(?P<link>"
    r"(?: (?:for|of|to|on)(?: [\w.@'-]{1,30}){1,4}?)?"
    r"(?: (?:is|was|to|should be)|'s)(?: now)?(?::\s{1,4}| )"
    r"|(?: (?:for|of|to|on)(?: [\w.@'-]{1,30}){1,4}): "
    r"| ?(?:改成|改为|是|为)[:：]? ?| - | |(?<![ -~]))"
)
_LABELLED = rf"\\?({_QUOTED})|{_CHARACTER}{{1,200}}"
# What people say of a password, as against what they say it is.
_PREDICATE = (
    r"(?i)[a-z]{1,4}|[a-z]+(?:ed|ing|ly|ble|ive|ion|al|ent|ect|ful|less|ary|ory)|[a-z]+(?:-[a-z]+)"
    r"|(?:in)?(?:valid|secure)|wrong|empty|blank|false|string|hidden|shown|known|unknown|never"
    r"|always|still|already|right|there|their|which|where|under|inside|about|short|strong|plain"
    r"|reset|field|input|login|value|unset|given|taken|written|broken|something|whatever"
    r"|(?:my|your|new|old|user)?_?(?:password|secret|token)[a-z_]*|the(?:n|m|re|se|y|irs?)"
    r"|match|change|store|check|should"
)
_REFERENCE = (
    r"\$[A-Z_]+|\$[a-z_]*(?:_|pass|pw|secret|token|key|auth|cred|value)[a-z_]*|\$[{(].*"
    r"|<.*>.*|<[A-Za-z_ -]*|\{.*|%[\w(]+[%)]s?|\*+|[xX]+|\.\.\.|.*\[masked.*"
    r"|(?:process\.env|os\.environ|self|this|req|config|settings|env)\b[.\[].*"
)
_NO_VALUE = r"(?i)true|false|null|none|undefined|str|string|required|optional|password"
_PASSED_ON = r"(?i:[\w.]*[._](?:password|secret)|secret)|[a-z]+(?:Password|Secret)"  # in code
_CODE = r"[A-Za-z_][\w.]*[(\[<](?:[\"'].*|[A-Za-z_.,]*[)\]>]*)|[A-Za-z_]+(?:\.[A-Za-z_]+)+|[~.]*/.*"


def _mask_placed(text: str) -> str:
    lowered = text.lower()
    for hint in _PLACES:
        if hint in lowered:
            for place in _PLACES[hint]:
                text = _pattern(place).sub(_mask_place, text)
    for hint in _LABEL_HINTS:
        if hint in lowered:
            return _mask_labelled(text)
    return text


def _mask_place(match: re.Match[str]) -> str:
    if _pattern(_REFERENCE).fullmatch(match["secret"].strip("\"'`")):
        return match[0]
    start, end = match.span("secret")
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _mask_labelled(text: str) -> str:
    pieces = []
    done = 0
    # Searching without regard to case is several times slower. İ alone grows when it is lowered.
    for hint in _pattern("|".join(_LABEL_HINTS)).finditer(text.replace("İ", "i").lower()):
        if hint.start() >= done and (span := _labelled_secret(text, hint.start())):
            pieces += [text[done : span[0]], MASK]
            done = span[1]
    return "".join([*pieces, text[done:]])


def _labelled_secret(text: str, at: int) -> tuple[int, int] | None:
    """Where the secret lies that a label such as `password` introduces, if it introduces one."""
    for phrase in (_ASSIGNED, _SAID):
        label = _pattern(phrase).match(text, at)
        found = label and _pattern(_LABELLED).match(text, label.end())
        if not label or not found:
            continue
        quoted = found[1] is not None
        value = found[1][1:-1] if quoted else _bare_value(found[0], text[max(at - 40, 0) : at])
        if _is_labelled_secret(label, value, quoted):
            start = text.index(value, label.end())
            rest = _pattern(r"(?a)[\w+/=.-]*[\w=]").match(text, start + len(value))
            return start, rest.end() if rest else start + len(value)
    return None


def _bare_value(word: str, before_label: str) -> str:
    """An unquoted value, without the punctuation or the next parameter that follows it."""
    separators = "&;," if _pattern(r"[?&][\w.\[-]*$").search(before_label) else ";,"
    value = _pattern(rf"[{separators}](?=[\w ]{{1,30}}=)|\\n").split(word)[0]
    return value.strip("\"'`").rstrip(".,;:)}\"'`")


def _is_labelled_secret(label: re.Match[str], value: str, quoted: bool) -> bool:
    """The surer the label and the way it is linked to a value, the less the value must show."""
    if len(value) < 3 or _pattern(_REFERENCE).fullmatch(value):
        return False
    name, link = label["label"].lower(), label["link"]
    before = label.string[max(label.start() - 12, 0) : label.start()]
    exact = label.end("label") + 3 >= label.start("link")  # `password`, and not `password_field`
    is_password = exact and _means_password(label, value)
    is_code = not quoted and _pattern(_CODE).fullmatch(value) and not _looks_random(value)
    if is_code and not (is_password and link == "="):
        return False

    assigned = "=" in link or (quoted and ":" in link) or (link == " " and before.endswith("--"))
    if is_password:
        is_variable = label["label"].isupper() and ("=" in link or before.endswith("_"))
        if not (quoted or is_variable) and _pattern(_PASSED_ON).fullmatch(value):
            return False
        return _is_password(
            value, link, certain=quoted or assigned or (is_variable and ":" in link)
        )
    named = name == "secret" or _pattern(r"(?i)(?:api|access|secret|auth)[_ -]?$|_$").search(before)
    if exact and named and (assigned or link.strip()) and len(value) >= 8 and " " not in value:
        is_setting = assigned and (quoted or name.upper() == label["label"])
        return _is_jumbled(value) or is_setting or (len(value) >= 15 and value.isalpha())
    is_linked = name != "key" and (assigned or bool(link.strip()))
    return len(value) >= (8 if is_linked else 16) and _is_opaque(value)


def _means_password(label: re.Match[str], value: str) -> bool:
    name, link = label["label"].lower(), label["link"]
    before = label.string[max(label.start() - 40, 0) : label.start()]
    if name == "secret":
        return before.endswith("_") and link.strip() in ("=", ":")
    if name == "pass" and not (before.endswith("_") or link == "="):
        # "user admin, pass Spring2031", against "pass Uint8Array to it"
        follows_login = _pattern(r"(?i)\b(?:user(?:name)?|login):? \S+[ ,/]+$").search(before)
        return bool(follows_login) and _is_jumbled(value)
    return bool(_pattern(_PASSWORD).fullmatch(name))


def _is_password(value: str, link: str, *, certain: bool) -> bool:
    if certain:
        return not _pattern(_NO_VALUE).fullmatch(value)
    if link.strip(" -"):  # "the password is ..."
        return not _pattern(_PREDICATE).fullmatch(value.rstrip("?!"))
    return len(value) >= 6 and _is_jumbled(value)


def _is_jumbled(value: str) -> bool:
    """Whether a word has digits or symbols in it, as passwords do and prose does not."""
    return bool(_pattern(r"\d|[!#$%^&*@+~].").search(value)) or _looks_random(value)


def _is_opaque(value: str) -> bool:
    """Whether a value is no word, name or number, so that even a vague label marks it secret."""
    if " " in value or value.isdigit():
        return False
    return _looks_random(value) or len(_pattern(r"[A-Za-z]\d|\d[A-Za-z]").findall(value)) >= 3


# Secrets known by their own shape

# With each character that a token can hold turned into `x`, a plain search finds the long ones.
_OUTLINE = bytes(
    ord("x") if chr(c) in f"{ascii_letters}{digits}_+/.~-" else ord(" ") for c in range(256)
)
_SHORTEST_TOKEN = b"x" * 16
_VENDOR = (
    r"(?a)(?<![A-Za-z0-9])(?:"
    r"(?:gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt)-|xox[abeoprs]-|xapp-|[sr]k_(?:live|test)_"
    r"|whsec_|sk-(?:ant|proj|or|svcacct)-|pypi-Ag|do[opr]_v1_|shp(?:at|ca|pa|ss)_|lin_api_|AIza"
    r"|GOCSPX-|ya29\.|hv[sb]\.|dckr_pat_|sq0(?:atp|csp)-|AGE-SECRET-KEY-|PMAK-|NRAK-|ATATT|SG\."
    r"|dp\.(?:pt|st)\.|sntry[su]_|gl(?:c|sa)_|tskey-|sb_secret_|pscale_(?:tkn|pw)_)[\w.+/=-]{10,}+"
    r"|(?:npm_|hf_|gsk_|r8_|sbp_|ntn_|secret_|xai-|pplx-|sk[-_]|key-|dapi|pul-)[A-Za-z0-9]{24,}+[\w-]*+"
    r"|sk-(?=[a-z-]{0,40}[A-Z0-9])[\w-]{16,}+"
    r"|(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}"
    r"|eyJ[\w-]{8,}+(?:\.[\w-]*+){0,4}"
    r")"
)
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Most long tokens are paths and names: words, perhaps capitalised, and short numbers.
_PLAIN = (
    r"(?:[A-Z]?[a-z]{3,14}+(?![a-z])"
    r"|(?:^|[_/.~-]++)(?:[a-z]{1,2}|[A-Z]{1,12}|\d{1,8})(?![^_/.-])|[_/.~-]++)++"
)
_HEX = r"[0-9a-fA-F]+"
_DIGEST_LABEL = r"(?i)(?:commit|md5|sha\d*|hash|checksum|digest)(?:sum| is)?\W*$"
_DIGEST_LENGTHS = (40, 64)  # git's two kinds of object name

# The letters that commonly follow each letter in English words and in identifiers.
_FOLLOWERS = (
    "a:bcdgiklmnprstuvwxy b:aeilorsuy c:acehiklortu d:adeilorsu e:abcdefglmnpqrstvwxy f:aefiloru "
    "g:aehilnorsu h:aeiot i:abcdefglmnoprstvxz j:aeos k:aeis l:adeilostuy m:abeimopsu "
    "n:acdefgiklnostuv o:abcdfgiklmnoprstuvw p:aehiloprstuy q:u r:acdegikmnorstuvy "
    "s:acehilopstuy t:acdehilmoprstuy u:abcegilmnprst v:aeio w:aehior x:cpt y:nps z:e"
)


def _mask_tokens(text: str) -> str:
    outline = text.encode("ascii", "replace").translate(_OUTLINE) + b" "
    pieces = []
    done = end = 0
    while (start := outline.find(_SHORTEST_TOKEN, end)) >= 0:
        end = outline.index(b" ", start)
        token = text[start:end].rstrip(".")
        if _pattern(_PLAIN).fullmatch(token):
            continue
        if (masked := _mask_token(token, before=text[max(start - 24, 0) : start])) != token:
            pieces += [text[done:start], masked]
            done = start + len(token)
    return "".join([*pieces, text[done:]]) if pieces else text


def _mask_token(token: str, before: str) -> str:
    token = _pattern(_VENDOR).sub(MASK, token)
    if not _pattern(r"[A-Z0-9]").search(token):
        return token
    if _pattern(_HEX).fullmatch(token) and _pattern(_DIGEST_LABEL).search(before):
        return token
    if MASK not in token and len(token) >= 24 and _is_random_key(token):
        return MASK
    # A key inside a path or a URL goes with its dotted parts, and the rest of the path stays.
    return "/".join([MASK if len(p) >= 16 and _holds_key(p) else p for p in token.split("/")])


def _holds_key(part: str) -> bool:
    words = _pattern(r"[A-Za-z0-9]{16,}").findall(part)
    return any(map(_is_random_key, words)) or (len(part) >= 20 and _is_random_key(part))


def _is_random_key(token: str) -> bool:
    if _pattern(_HEX).fullmatch(token):
        return len(token) >= 32 and len(token) not in _DIGEST_LENGTHS and not token.isdigit()
    # Hashes, UUIDs and dates are no sign of a key.
    rest = _pattern(rf"{_UUID}|(?<![a-z0-9])[0-9a-f]{{4,}}+(?![a-z0-9])").sub("", token)
    if not _looks_random(rest):
        return False
    mixed = any(map(str.isdigit, rest)) or not (rest.islower() or rest.isupper())
    return mixed and sum(map(str.isalnum, rest)) >= 16


def _looks_random(token: str) -> bool:
    """Whether most neighbouring characters are pairs that words and numbers do not have."""
    oddness = list(map(_odd_pairs().get, pairwise(token)))
    return oddness.count(True) >= max(8, oddness.count(False) + 1)


@cache
def _odd_pairs() -> dict[tuple[str, str], bool]:
    """Whether each pair of letters, or of a letter and a digit, is unusual in words."""
    alphabet = ascii_letters + digits
    odd = dict.fromkeys(product(alphabet, alphabet), True)
    for pair in product(digits, digits):
        del odd[pair]
    for row in _FOLLOWERS.split():
        for first, second in product(row[0], row[2:]):
            capital = first.upper()
            odd[first, second] = odd[capital, second] = odd[capital, second.upper()] = False
    return odd


# Text that does nothing

_ESCAPES = r"(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,4}[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)"
# Controls, and characters that hide or reorder text. The joiners stay, for emoji and Persian.
_UNSEEN = (
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f"
    "\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
)
_BLOCK_START = r"^(?:[#>|]|[-+*](?= |$)|[-*_=](?=[-*_= ]*$)|~(?=~~)|\[(?=[^\]]*\]:))"
_FULLWIDTH = 0xFEE0  # from an ASCII character to its double-width twin


def printable(text: str) -> str:
    """Text that is safe on a terminal. Line breaks and tabs stay."""
    return _pattern(_UNSEEN).sub("", _pattern(_ESCAPES).sub("", _well_formed(text)))


def inert(text: str) -> str:
    """One line that cannot be an import, a marker, a heading, a link, HTML or an escape.

    Characters with such a meaning give way to their fullwidth twins, which read the same to a
    person and to a model. Wrapping would not do: Claude Code follows an `@` inside a code span.
    """
    text = " ".join(printable(" ".join(text.split())).split())
    text = _pattern(r"`{3,}").sub("`", text).replace("](", "] (")
    text = _pattern(r"(?<!\S)[^\s@]*+@\S*").sub(_without_import, text)
    text = _pattern(r"<([A-Za-z/!?][^<>]*+)>").sub(r"＜\1＞", text)
    text = _pattern(rf"<(?=[A-Za-z/!?])|(?<=--)>|{_BLOCK_START}").sub(_widen, text)
    return _pattern(r"^(\d{1,9})([.)])(?= |$)").sub(lambda found: f"({found[1]})", text)


def _without_import(match: re.Match[str]) -> str:
    """Keep the `@` of an address or a pinned version, which no agent takes for an import."""
    word = match[0]
    if _pattern(r"[^@]*[A-Za-z0-9]@[A-Za-z0-9][^@]*").fullmatch(word):
        return word
    return word.replace("@", "＠")


def _widen(match: re.Match[str]) -> str:
    return chr(ord(match[0]) + _FULLWIDTH)
