import { LANGUAGES, NOT_SHIPPED } from '../limits.ts';
import { type Habit, style } from './habit.ts';

const go = (...rest: [line: RegExp, stops: string, passes: string, more?: Partial<Habit['draft']>]) =>
  style([LANGUAGES.go], ...rest);

export const GO_HABITS: Habit[] = [
  {
    bans: /\bblank identifier (?:for|to \w+) errors\b|^(?:ignore|discard) (?:any )?error.*\b_ = .*/i,
    draft: go(/^\s*_ = (?:.*\(|err\b)|, _ :?= [\w.]+\(/, '_ = file.Close()', 'err = file.Close()'),
  },
  {
    asks: /\bwrap\w* (?:\w+ ){0,2}(?:errors?|with)\b.*%w|%w.* (?:to wrap|for (?:error )?wrapping|when wrapping)|\berror wrapping\b.*%w/i,
    draft: go(
      /\b(?:fmt|x?errors)\.Errorf\(".*%[vs]",.*\berr\)/,
      'fmt.Errorf("read: %v", err)',
      'fmt.Errorf("read: %w", err)',
    ),
  },
  {
    asks: /\b(?:use|with|using|prefer) `errors\.Is\b/i,
    draft: go(/\berr [=!]= (?:\w+\.)?Err[A-Z]/, 'return err == ErrGone', 'return errors.Is(err, ErrGone)'),
  },
  {
    asks: /\berror (?:strings|messages)\b[^.]{0,25}\blower-?case\b|\blower-?case error (?:strings|messages)/i,
    bans: /\bcapitali[sz]\w* error (?:strings|messages)/i,
    draft: go(/(?:Errorf|errors\.New)\("[A-Z][a-z]+ /, 'errors.New("Bad name")', 'errors.New("bad name")'),
  },
  {
    bans: /["“]?\bfailed to\b/i,
    about: /\berror/i,
    draft: go(/(?:Errorf|errors\.\w+)\((?:err, )?"failed to /, 'fmt.Errorf("failed to read")', 'fmt.Errorf("read")'),
  },
  {
    bans: /^(?:testify\/)?assert$/i,
    about: /\brequire\b/i,
    draft: go(/\bassert\.[A-Z]/, 'assert.Equal(t, 1, n)', 'require.Equal(t, 1, n)'),
  },
  {
    asks: /\bjson (?:field |struct )?tags\b.*\bsnake_case\b|\bsnake_case\b.* json (?:field |struct )?tags/i,
    draft: go(/json:"[a-z]+[A-Z]/, 'A int `json:"queueName"`', 'A int `json:"queue_name"`'),
  },
  {
    asks: /(?:^|: |\balways )use (?:the )?(?:structured logging (?:with|via) )?\(?`(?:log\/)?slog`(?: package)?(?: for (?:\w+ )?logging|\W*$)/i,
    draft: go(/\blog\.(?:Print|Fatal)\w*\(/, 'log.Printf("a")', 'slog.Info("a")'),
  },
  {
    bans: /\b(?:naked|bare) returns\b/i,
    draft: go(/^\treturn$/, 'n = 1\n\treturn', 'return n'),
  },
  {
    bans: /\binit(?:\(\))? functions?\b/i,
    draft: go(/^func init\(\)/, 'func init() {', 'func initStore() {'),
  },
  {
    bans: /\bunderscores? (?:after Test )?in test (?:function )?names/i,
    draft: go(/^func Test\w+_/, 'func TestRead_Empty(t *testing.T) {', 'func TestReadEmpty(t *testing.T) {'),
  },
  {
    asks: /`(?:ID|URL|HTTP)`.{0,20}\bnot `(?:Id|Url|Http)`/,
    bans: /^(?:Id|Url|Http)\b/,
    draft: go(/^\s*(?:func |var )?[a-zA-Z]*[a-z](?:Id|Url)(?: +[\w*:]|\()/, 'UserId int', 'UserID int'),
  },
  {
    bans: /\bstor\w+ (?:a )?contexts? in (?:a )?structs?\b/i,
    draft: go(/^\s+\w+ +context\.Context$/, 'type a struct {\n\tctx context.Context', 'func a(ctx context.Context) {'),
  },
  {
    bans: /\breplace directives?\b/i,
    draft: style(['**/go.mod'], /^replace\b/, 'replace a => ../a', 'require a v1.0.0'),
  },
  {
    bans: /^path$/,
    about: /\bfilepath\b/,
    draft: go(/\bpath\.(?:Join|Dir|Base|Ext)\(/, 'path.Join(a, b)', 'filepath.Join(a, b)'),
  },
  {
    bans: /^fmt\.Print(?:ln|f|\*)?$/,
    about: /\blog/i,
    draft: go(/\bfmt\.Print/, 'fmt.Printf("a")', 'log.Info("a")', { except: NOT_SHIPPED }),
  },
];
