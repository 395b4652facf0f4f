"""Passwords that only their surroundings give away."""

import pytest

from recalld.masking import MASK, mask

# § stands for the password. Here even a plain word must go.
CERTAIN = r"""
define('DB_PASSWORD', '§');
define( "SMTP_PASS", "§" );
os.getenv("DB_PASSWORD", "§")
os.environ.get('REDIS_PASS', '§')
os.environ.setdefault("PGPASSWORD", "§")
config("JWT_SECRET", default="§")
'password' => env('DB_PASSWORD', '§'),
password = os.getenv("PG", "§")
getEnv("STRIPE_API_KEY", "§")
process.env.DB_PASSWORD || '§'
process.env["ADMIN_PASSWORD"] ?? "§"
os.getenv("MAIL_PASSWORD") or "§"
getenv('DB_PASS') ?: '§'
ENV.fetch("DB_PASSWORD") { "§" }
env::var("DB_PASSWORD").unwrap_or_else(|_| "§".into())
POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-§}
{{ db_password | default('§') }}
variable "db_password" {⏎  type = string⏎  default = "§"⏎}
props.setProperty("mail.password", "§");
form.append('password', '§')
await page.fill('#password', '§');
await page.fill('input[name="password"]', '§')
await page.type("[type=password]", "§")
await page.getByLabel('Password').fill('§');
page.getByLabel(/password/i).fill("§")
page.getByRole('textbox', { name: 'Password' }).fill('§')
cy.get('[data-cy=password-input]').type('§')
driver.find_element(By.ID, "password").send_keys("§")
document.querySelector('#password').value = '§'
fill_in 'Password', with: '§'
type "§" into the password field
<input type="password" name="pw" value="§">
<add key="DbPassword" value="§" />
<key>Password</key>⏎<string>§</string>
<tr><td>Password</td><td>§</td></tr>
user.set_password('§')
source.setPassword("§");
if (password === '§') {
bcrypt.hashSync('§', 10)
requests.get(url, auth=('deploy', '§'))
HTTPBasicAuth("deploy", "§")
smtp.login("me@example.com", "§")
new mysqli("localhost", "shop", "§", "shop")
DriverManager.getConnection(url, "shop", "§")
ConvertTo-SecureString "§" -AsPlainText -Force
| Password | § |
| Host | db |⏎| **Password** | `§` |⏎| Port | 5432 |
| Setting | Value |⏎|---|---|⏎| DB_PASSWORD | § |
| User | Password | Role |⏎|---|---|---|⏎| ann | § | admin |⏎| bob | § | guest |
│ Email │ Password │⏎├───────┼──────────┤⏎│ ann   │ § │
 id | name | password⏎----+------+---------⏎  1 | ann  | §
name,password,role⏎ann,§,admin
name⇥password⏎ann⇥§
INSERT INTO users (name, password) VALUES ('ann', '§'), ('bob', '§');
insert into users (created, password) values (now(), crypt('§', gen_salt('bf')))
ann@example.com / §
log in as `ann@example.com` / `§`, please
ssh in: root@10.0.0.7 / §
username/password: ann/§
echo § | sudo -S apt update
echo '§' | sudo -k -S true
printf '%s\n' "§" | sudo -Sv
ssh box "echo § | sudo -S reboot"
sudo -S systemctl restart shop <<< "§"
echo "ann:§" | sudo chpasswd
RUN echo root:§ | chpasswd
chpasswd <<< 'ann:§'
echo § | passwd --stdin ann
echo -e "§\n§" | smbpasswd -a ann
echo § | docker login -u ann --password-stdin
echo "§" | gpg --batch --passphrase-fd 0 -d notes.gpg
echo -n § | cryptsetup open /dev/sdb1 vault
echo § | kinit ann
echo § | wrangler secret put ADMIN
echo -n 'ann:§' | base64
expect "password:"⏎send "§\r"
/opt/tools/sqlcmd -S db -U sa -P § -Q 'select 1'
mysqldump -u shop \⏎  -p§ shop
mongodump -u shop -p §
cqlsh db -u shop -p §
redis-cli -h cache -a § ping
127.0.0.1:6379> AUTH §
redis-server --requirepass §
ldapsearch -x -D cn=admin -w § -b dc=shop
mosquitto_pub -u ann -P § -t door
ipmitool -H bmc -U ann -P § power status
smbclient //nas/files -U ann%§
lftp -u ann,§ files.example.com
sqlplus shop/§@db:1521/shop
jdbc:oracle:thin:shop/§@db:1521:shop
jdbc:sqlserver://db;user=shop;password=§;encrypt=true
host=db user=shop password=§ dbname=shop
db:5432:shop:ann:§
htpasswd -bc .htpasswd ann §
htpasswd -nb ann §
rabbitmqctl add_user ann §
unzip -P § backup.zip
7z x -p§ backup.7z
openssl pkcs12 -export -passout pass:§
openssl enc -aes-256-cbc -k §
keytool -list -storepass §
ssh-keygen -t ed25519 -N '§'
plink -pw § ann@box
xfreerdp /u:ann /p:§ /v:box
net use Z: \\nas\files /user:ann §
security unlock-keychain -p § login.keychain
nmcli device wifi connect Home password §
wpa_passphrase Home §
oc login -u ann -p §
helm registry login registry.example.com -u ann -p §
curl -su ann:§ https://example.com
influx -username ann -password §
wp core install --admin-password §
ENV DB_PASSWORD §
await userEvent.type(screen.getByLabelText(/password/i), '§')
await user.type(passwordInput, '§')
fireEvent.change(passwordInput, { target: { value: '§' } })
browser fill "#password" "§"
{"name":"Password","type":"textbox","value":"§"}
| Password (staging) | § |
echo § | ssh box sudo -S true
SSHPASS=§ sshpass -e ssh box
gh secret set DB_PASSWORD --body "§"
aws configure set aws_secret_access_key §
mc alias set local http://box:9000 ann §
http -a ann:§ example.com
SET PASSWORD FOR 'ann'@'%' = '§';
User.objects.create_user("ann", "ann@example.com", "§")
signInWithEmailAndPassword(auth, "ann@example.com", "§")
await login(page, 'ann@example.com', '§')
WiFi.begin("home", "§");
const password: string = '§'
$dbPass = '§';
Passwort: §
пароль: §
ALTER USER ann IDENTIFIED WITH caching_sha2_password BY '§';
CREATE USER ann IDENTIFIED BY §;
ALTER ROLE ann WITH PASSWORD '§';
"""
# Here a plain word could as well be something else.
LIKELY = r"""
u: admin p: §
try it with u=annabel, p=§
the wifi key is §
Wi-Fi code: §
wpa-psk §
[("user", "ann"), ("password", "§")]
checkPassword("§")
| ann@example.com | § |
ann@example.com:§
login with ann / §
try admin / § on staging
shop:§@db.example.com:5432/shop
warehouse-cli -u ann -p §
USER    PASSWORD⏎ann     §
fill the password field with §
| admin | § |
use ann@example.com and §
log in as ann with §
it is admin:§
UID=sa;PWD={§}
mot de passe : §
enable secret §
"""
ORDINARY = r"""
the LED's pin is 13, and the version pin: 2024.1
the wifi key is missing from the form
the product key is sku-name-size
with u=0.25 p=0.05
fields = ["email", "password", "name"]
pick(body, "password", "remember")
check('password', 'Password is required')
t("password", "Password")
os.getenv("DB_PASSWORD", "")
os.getenv("PASSWORD_FILE", "/run/secrets/db")
os.getenv("CACHE_KEY", "products")
getSecret("database")
getpass("Password: ")
page.fill('#password', process.env.PASSWORD)
expect(status).toBe("pass", "fail")
result === "pass" || "skipped"
| password | string | The account's password |
| Variable | Meaning |⏎|---|---|⏎| DB_PASSWORD | Required |
| Test | Pass | Notes |⏎|---|---|---|⏎| cart | true | quick |
| password | varchar(255) |
email, password,⏎nickname, country,
INSERT INTO users (name, password) VALUES ($1, $2)
ann@example.com / bob@example.com
git@github.com:shop/app2.git and ann@box:backups
node:20-alpine3@sha256:abc and npm:vue2@2.7.0
echo "$PASSWORD" | sudo -S true
echo performance | sudo tee /sys/governor
echo $TOKEN | docker login --password-stdin registry.example.com
mysql -u root -p shop
password={password} and flashpass is a product
mail ann@example.com and bob@example.com, or ann@example.com, thanks
psql -U shop -p 5432
mkdir -p build && zip -r out.zip build
sshpass -e ssh -p 2222 box
ssh-keygen -t ed25519 -N ""
the login page is broken, and the root / admin split is odd
use the --password flag, or the --db-password option
"""


def examples(block):
    return [line.replace("⏎", "\n").replace("⇥", "\t") for line in block.strip("\n").split("\n")]


def assert_hidden(example, password):
    masked = mask(example.replace("§", password))
    assert MASK in masked
    assert password[:5] not in masked
    assert password[-5:] not in masked
    assert mask(masked) == masked


@pytest.mark.parametrize("example", examples(CERTAIN))
def test_any_password_is_masked_where_nothing_else_could_stand(example):
    assert_hidden(example, "marzipan")
    assert_hidden(example, "Quince_47x")
    if "IDENTIFIED BY §" not in example:
        assert_hidden(example, "Pl0ver!wharf#")


@pytest.mark.parametrize("example", examples(LIKELY))
def test_what_looks_like_a_password_is_masked_where_one_is_likely(example):
    assert_hidden(example, "juniper47")
    assert_hidden(example, "Pl0ver!wharf#")


@pytest.mark.parametrize("text", examples(ORDINARY))
def test_lookalikes_survive(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("example", "code"),
    [
        ("PIN: §", "482913"),
        ("my pin is §.", "0042"),
        ("SIM_PIN=§", "4821"),
        ('{"otp_code": "§"}', "77104455"),
        ("the licence key is §", "QW3RT-88ZXC-VB7NM-LK12J"),
    ],
)
def test_a_code_is_masked_after_its_name(example, code):
    assert mask(example.replace("§", code)) == example.replace("§", MASK)


def test_only_the_password_goes():
    assert mask("echo fig | sudo -S make install") == "echo [masked] | sudo -S make install"
    table = "| User | Password | Team |\n|---|---|---|\n| annabel | {} | billing |"
    assert mask(table.format("marzipan")) == table.format(MASK)
