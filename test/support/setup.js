import fc from 'fast-check';

fc.configureGlobal({ seed: 20261225 });

// Source code that a test calls directly must not see the developer's git settings either.
for (const name of Object.keys(process.env)) if (/^GIT_(?!SSL)/.test(name)) delete process.env[name];
process.env.GIT_CONFIG_GLOBAL = '/dev/null';
process.env.GIT_CONFIG_NOSYSTEM = '1';
