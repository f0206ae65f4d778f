import type { Call } from '../call.ts';
import { hasArgument, type PackRule, subcommand } from './pack.ts';

/** The statements in a client's arguments and input, without their strings and comments. */
function statementsOf({ args, stdin = '' }: Call): string[] {
  return [...args.map((arg) => arg.replace(/^--\w+=|^-[ceQq](?=\w)/, '')), stdin].flatMap((text) =>
    text.replace(/'[^']*'|--\s.*|\/\*[^*]*\*\//g, ' ').split(';'),
  );
}

function destroysData(statement: string): boolean {
  if (/^\s*(?:drop\s+(?:database|schema|table|keyspace|owned)|truncate)\s/i.test(statement)) return true;
  if (/^\s*alter\s+table\s/i.test(statement)) return /\sdrop\s+(?!constraint|default|not|index)/i.test(statement);
  const filtered = /\bwhere\s+(?!(?:1\s*=\s*1|true)\s*$)/i.test(statement);
  return /^\s*(?:delete\s+from|update\s+\S+\s+set)\s/i.test(statement) && !filtered;
}

const RESET_TASK =
  /^db:(?:drop|reset|purge|wipe|truncate_all|schema:load|migrate:reset)\b|^migrate:(?:fresh|reset|refresh)$|^ecto\.(?:drop|reset)$|^schema:drop$/;

export const DATABASE: PackRule[] = [
  {
    id: 'destructive-sql',
    subject: 'dropping or emptying tables',
    programs: 'psql pgcli mysql mariadb mycli sqlite3 duckdb sqlcmd cqlsh clickhouse-client cockroach snowsql usql',
    applies: (call) => statementsOf(call).some(destroysData),
  },
  {
    id: 'drop-database',
    subject: 'dropping a database',
    programs: 'dropdb mysqladmin pg_restore mongorestore',
    applies: (call) =>
      call.name === 'dropdb'
        ? !hasArgument(call, /^--(?:help|version)$/)
        : hasArgument(call, /^(?:drop|--drop|--clean|-c)$/),
  },
  {
    id: 'flush-store',
    subject: 'emptying a data store',
    programs: 'redis-cli valkey-cli mongo mongosh',
    applies: ({ args, stdin = '' }) =>
      [...args, stdin].some((text) =>
        /^flush(?:all|db)\b|\.drop(?:Database)?\(|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\)/im.test(text),
      ),
  },
  {
    id: 'reset-database',
    subject: 'resetting a database',
    programs: 'prisma supabase rails rake php mix sequelize typeorm python django-admin flyway alembic',
    applies: (call) =>
      hasArgument(call, RESET_TASK) ||
      hasArgument(call, /^--(?:force-reset|accept-data-loss)$/) ||
      subcommand(/^(?:migrate reset|db reset|(?:\S*manage\.py )?(?:flush|reset_db)|downgrade base)(?: |$)/)(call) ||
      (call.name === 'flyway' && call.args.includes('clean')),
  },
];
