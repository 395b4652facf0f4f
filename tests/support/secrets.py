"""Made-up secrets in the places where people paste them, assembled so that no scanner trips."""

import random
import string

BASE62 = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + string.digits


def secret_shapes(seed=0):
    """Map the name of each shape to (a text, the secret that it holds)."""
    chance = random.Random(seed)

    def draw(length, alphabet=BASE62):
        return "".join(chance.choices(alphabet, k=length))

    uuid = "-".join(draw(length, HEX) for length in (8, 4, 4, 4, 12))
    armour = "-----{} RSA PRIVATE" + " KEY-----"
    shapes = {
        "github": ("use ghp" + "_{} to push", draw(36)),
        "github fine-grained": ("github" + "_pat_{}", f"{draw(22)}_{draw(59)}"),
        "gitlab": ("glpat" + "-{}", draw(20)),
        "anthropic": ("try sk" + "-ant-api03-{}.", draw(93, BASE62 + "-_") + "AA"),
        "openai": ("sk" + "-proj-{}", draw(48)),
        "openai-compatible": ("用这个sk" + "-{}试试", draw(32, HEX)),
        "aws key id": ("AKI" + "A{}", draw(16, UPPER)),
        "aws secret": ("then {} for the bucket", f"{draw(13)}/{draw(7)}+{draw(18)}"),
        "google": ("AI" + "za{}", draw(35)),
        "google oauth": ("ya" + "29.{}", draw(60)),
        "slack": ("xox" + "b-{}", f"{draw(12, string.digits)}-{draw(24)}"),
        "slack webhook": ("https://hooks.slack" + ".com/services/{}", f"T01/B02/{draw(24)}"),
        "stripe": ("sk" + "_live_{}", draw(24)),
        "npm": ("npm" + "_{}", draw(36)),
        "pypi": ("pypi" + "-AgEI{}", draw(70)),
        "hugging face": ("hf" + "_{}", draw(34, string.ascii_letters)),
        "digitalocean": ("dop" + "_v1_{}", draw(64, HEX)),
        "sendgrid": ("SG" + ".{}", f"{draw(22)}.{draw(43)}"),
        "telegram": ("bot 123456789:{}", "AA" + draw(33)),
        "discord": ("{}", f"{draw(24)}.{draw(6)}.{draw(27)}"),
        "jwt": ("got ey" + "J{} back", f"{draw(30)}.eyJ{draw(50)}.{draw(43)}"),
        "private key": (
            armour.format("BEGIN") + "\n{}\n" + armour.format("END"),
            f"{draw(64)}\n{draw(64)}\n{draw(10)}==",
        ),
        "private key, cut short": (armour.format("BEGIN") + "\\n{}", draw(64)),
        "url": ("postgres://app:{}@db.example.com/shop", "tulip" + "garden"),
        "url with symbols": ("redis://:{}@cache:6379", "p@ss/" + "w0rd#1"),
        "query": ("https://example.com/v1?api_key={}&page=2", draw(12, HEX) + "a1"),
        "signed url": ("https://example.com/f?sv=1&sig={}", draw(20) + "%3D"),
        "go dsn": ("root:{}@tcp(db:3306)/shop", "marma" + "lade"),
        "environment": ("export DB_PASSWORD={}", "tangerine" + "dream"),
        "environment token": ("SERVICE_TOKEN={}", draw(40, HEX)),
        "json": ('{{"client_secret": "{}"}}', "plum-" + "orchard-gate"),
        "yaml": ("db:\n  password: {}\n", "Winter" + "2031!"),
        "code": ("password = '{}'", "correct horse " + "battery staple"),
        "xml": ("<password>{}</password>", "velvet" + "otter"),
        "connection string": ("Server=db;Pwd={};Encrypt=true", "Zebra" + "#42"),
        "flag": ("deploy --password {} --yes", "lantern" + "fish"),
        "mysql": ("mysql -u root -p{} shop", "pelican" + "9"),
        "curl": ("curl -u admin:{} https://example.com", "walnut" + "tree"),
        "sshpass": ("sshpass -p {} ssh box", "quiet" + "harbour"),
        "sql": ("CREATE USER app IDENTIFIED BY '{}'", "copper" + "kettle"),
        "bearer": ("Authorization: Bearer {}", draw(40, HEX)),
        "basic": ("Authorization: Basic {}", "YWRtaW46" + "cGx1bQ=="),
        "cookie": ("Cookie: sid={}", draw(14)),
        "prose": ("no, the password is {}, I told you", "hunter" + "22"),
        "prose, a plain word": ("my password is {}", "sword" + "fish"),
        "prose, far label": ("the api key for the staging box is {}", draw(40, HEX)),
        "prose, no verb": ("log in with password {} please", "Tr0ub4" + "dor&3"),
        "prose, a short token": ("my token is {}", "abc1" + "23def456"),
        "prose, the label's own word": ("the password is {}", "Password" + "731!"),
        "prose, an article": ("the password is {}", "theOtter" + "2031"),
        "prose, the label last": ("use {} as the password", "Heron58" + "!teal"),
        "prose, on the next line": ("the password is:\n{}", "Heron58" + "!teal"),
        "prose, a short label": ("user admin, pass {}", "Autumn" + "2031!q"),
        "app password": ("the app password is {}", "wqzx kmlp " + "vrtt ghnb"),
        "environment, short": ("JWT_SECRET={}", "hush" + "58"),
        "yaml, a variable": ("POSTGRES_PASSWORD: {}", "secret" + "walrus"),
        "yaml, a plain secret": ("jwt_secret: {}", "keyboard" + "fox"),
        "kubernetes": ("- name: DB_PASSWORD\n  value: {}", "velvet" + "heron"),
        "url, digits first": ("postgres://app:{}@db/shop", "2031/" + "Autumnfox"),
        "url, a dollar first": ("mysql://app:{}@db/shop", "$ilver" + "heron"),
        "a bracket first": ("password={}", "<Qm4#" + "zT8wKp"),
        "an ampersand inside": ("password={}", "Qm4&zT=" + "8wKp5nRx"),
        "not ascii": ("password={}", "Zuhause€" + "58schlüssel"),
        "passphrase": ("the passphrase is {}", "zinc yak " + "fjord quiz"),
        "login pair": ("the creds are admin:{}", "otter" + "dance"),
        "netrc": ("machine example.com login me password {}", "zebra" + "finch"),
        "url with a token": ("git clone https://{}@example.com/shop.git", draw(20, HEX)),
        "chinese": ("数据库密码是{}，别再问了", "qwer" + "1234"),
        "uuid as a key": ("HEROKU_API_KEY={}", uuid),
        "dotted": ("use {} instead", f"{draw(32, HEX)}.{draw(16)}"),
        "no prefix": ("use {} instead", draw(32)),
        "no prefix, lower case": (
            "use {} instead",
            draw(40, string.ascii_lowercase + "0123456789"),
        ),
        "no prefix, hex": ("use {} instead", draw(32, HEX)),
    }
    return {name: (text.format(secret), secret) for name, (text, secret) in shapes.items()}


def leaks(secret, text):
    """Whether any eight characters in a row of a secret show in a text."""
    return any(secret[start : start + 8] in text for start in range(max(len(secret) - 7, 1)))
