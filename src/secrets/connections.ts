import { SecretPattern, WORD_START } from './pattern.ts';
import { isPlaceholderPassword } from './placeholders.ts';

const NAME = 'connection-string';

const SETTINGS =
  ';Password|;password|;PASSWORD|;Pwd|;pwd|;PWD|; Password|; password|; PASSWORD|; Pwd|; pwd|; PWD|' +
  '?Password|?password|?PASSWORD|?Pwd|?pwd|?PWD|&Password|&password|&PASSWORD|&Pwd|&pwd|&PWD';
const DATABASE_SETTING =
  /\b(?:server|host|data source|database|dsn|uid|user id)=|\b(?:jdbc|postgres(?:ql)?|mysql|mariadb|sqlserver|mongodb|rediss?):/i;
const LIBPQ_KEYS = 'host|hostaddr|port|dbname|user|sslmode';
const LIBPQ_VALUE = String.raw`password='?(?<secret>(?<=')[^\n']{1,200}(?=')|(?<!')[^\s"'\x60\\]{1,200})`;

/** The rest of the string or line around a match. */
function literalAround({ index, 0: whole }: RegExpExecArray, text: string, quotes: string): string {
  const lead = text.slice(Math.max(0, index - 300), index);
  const trail = text.slice(index + whole.length, index + whole.length + 300);
  const marks = [...quotes, '\n'];
  const opened = Math.max(...marks.map((mark) => lead.lastIndexOf(mark))) + 1;
  const closed = Math.min(...marks.map((mark) => `${trail}${mark}`.indexOf(mark)));
  return `${lead.slice(opened)} ${trail.slice(0, closed)}`;
}

function isPasswordSetting(match: RegExpExecArray, text: string): boolean {
  const literal = literalAround(match, text, '"\'`');
  const host = /\b(?:server|host|data source)=([\w.-]*)|\/\/([\w.-]*)/i.exec(literal);
  const password = match.groups?.secret ?? '';
  return DATABASE_SETTING.test(literal) && !isPlaceholderPassword(password, '', host?.[1] ?? host?.[2]);
}

function isLibpqPassword(match: RegExpExecArray, text: string): boolean {
  const { secret = '', before = '' } = match.groups ?? {};
  const literal = `${before} ${literalAround(match, text, '"`')}`;
  const value = (key: string): string | undefined => new RegExp(`${key}='?([^\\s']*)`).exec(literal)?.[1];
  const host = value('host(?:addr)?');
  // With no host, libpq connects to this machine.
  return (host ?? value('dbname')) !== undefined && !isPlaceholderPassword(secret, value('user'), host ?? 'localhost');
}

const isLoginPassword = ({ groups = {} }: RegExpExecArray): boolean =>
  !isPlaceholderPassword(groups.secret ?? '', groups.user, groups.host);

/** Passwords and keys in the strings that name a database or a service. */
export const CONNECTION_STRINGS: SecretPattern[] = [
  // scheme://user:password@host
  new SecretPattern(
    NAME,
    '://',
    '[^ :/]{0,100}:[^ /]{1,200}@',
    String.raw`(?<=[a-z0-9])://(?<user>[^\s:/"'\x60?#]{0,100}):(?<secret>[^\s/"'\x60]{1,200})@(?!tcp6?\(|unix\()(?<host>\[[\da-f:]{2,45}\]|[\w.-]{1,253}|(?=[$%{<]))`,
    isLoginPassword,
  ),
  // ADO.NET, ODBC and JDBC settings, with the password after the first of them, or as the first
  new SecretPattern(
    NAME,
    SETTINGS,
    '=[^ ;&]',
    String.raw`. ?[A-Za-z]{3,8}=(?<secret>[^\s;&"'\x60]{1,200})`,
    isPasswordSetting,
  ),
  new SecretPattern(
    NAME,
    'Password=|Pwd=|PWD=',
    '[^ ;]{1,200}; ?[A-Z][a-zA-Z ]{1,24}=',
    String.raw`${WORD_START}[A-Za-z]{3,8}=(?<secret>[^\s;"'\x60]{1,200})`,
    isPasswordSetting,
  ),
  // libpq: host=db user=app password=…
  new SecretPattern(
    NAME,
    'host=|hostaddr=|port=|dbname=|user=|sslmode=',
    '[^ ,]{1,200} {1,4}password=[^ ]',
    String.raw`${WORD_START}(?<![_-])(?<before>[a-z]{4,8}=[^\s,"]{1,200}) {1,4}${LIBPQ_VALUE}`,
    isLibpqPassword,
  ),
  new SecretPattern(
    NAME,
    'password=',
    `[^ ,]{1,200} {1,4}(${LIBPQ_KEYS})=`,
    `${WORD_START}(?<![_-])${LIBPQ_VALUE}`,
    isLibpqPassword,
  ),
  // Go's MySQL driver: user:password@tcp(host:port)/database
  new SecretPattern(
    NAME,
    '@tcp(|@tcp6(|@unix(',
    '',
    String.raw`(?<=(?<user>[\w.%-]{1,64}):(?<secret>[^\s:"'\x60]{1,200}))@\w{3,4}\((?<host>[\w.-]{0,253})`,
    isLoginPassword,
  ),
  // Oracle's JDBC driver: jdbc:oracle:thin:user/password@host
  new SecretPattern(
    NAME,
    ':thin:|:oci:',
    '[^ /@]{1,64}/[^ @]{1,200}@',
    String.raw`(?<=oracle):\w{3,4}:(?<user>[^\s/@]{1,64})/(?<secret>[^\s@"'\x60]{1,200})@/{0,2}(?<host>[\w.-]{0,253})`,
    isLoginPassword,
  ),
  // Azure Storage and Service Bus
  new SecretPattern(
    NAME,
    'AccountKey=|SharedAccessKey=',
    '[a-zA-Z0-9+/]{8}',
    '[A-Za-z]{10,15}=(?<secret>[A-Za-z0-9+/]{43,86}={1,2})',
  ),
];
