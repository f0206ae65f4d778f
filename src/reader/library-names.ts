// Well-known libraries, by the names that people write.

/** Each row has libraries that do one job. After a colon comes the start of the module's name, if that differs. */
const ROWS = [
  'zod yup joi valibot superstruct',
  'vitest jest:@jest mocha',
  'playwright:@playwright puppeteer cypress',
  'date-fns dayjs moment moment.js:moment luxon',
  'zustand redux:@reduxjs mobx jotai recoil',
  'drizzle:drizzle-orm prisma:@prisma typeorm sequelize knex kysely',
  'hono express fastify koa',
  'tailwind:tailwindcss styled-components emotion:@emotion',
  'radix:@radix-ui headless_ui:@headlessui mui:@mui material_ui:@mui chakra:@chakra-ui antd',
  'lucide:lucide-react react-icons heroicons:@heroicons font_awesome:@fortawesome',
  'pino winston bunyan',
  'httpx requests aiohttp',
  'polars pandas',
  'loguru structlog',
  'typer click argparse',
  'equinox flax haiku',
  'system.text.json newtonsoft',
  'xunit nunit',
  'nsubstitute moq fakeiteasy',
  'shouldly fluentassertions',
  'mockk mockito easymock',
  'jackson gson moshi',
  'hilt koin',
  'coil glide picasso',
  'zerolog logrus zap',
  'tokio async-std:async_std',
];
const OTHERS = `
  litellm langchain tensorflow torch pytorch:torch sqlalchemy pydantic matplotlib tqdm ginkgo gomega gorm viper threejs:three
  three.js:three proptypes:prop-types jquery bootstrap react vue rxjs coroutines:kotlinx.coroutines junit_5:org.junit.jupiter
  jinja2 vuex combine d3 d3.js:d3 elastic_ui:@elastic/eui automapper mediatr alamofire okhttp:okhttp3 retrofit:retrofit2 livedata commons-logging:org.apache.commons.logging linq:System.Linq`;

const entriesOf = (row: string): Array<[name: string, module: string]> =>
  row
    .trim()
    .split(/\s+/)
    .map((entry) => {
      const [name = '', module = name] = entry.split(':');
      return [name.replace('_', ' '), module];
    });
export const RIVALS = ROWS.map(entriesOf);
export const MODULES = new Map([...RIVALS.flat(), ...entriesOf(OTHERS)]);

const MODULE_NAMES = new Set(MODULES.values());

export const isModule = (name: string): boolean => MODULE_NAMES.has(name);

export const isNamedLibrary = (name: string): boolean => MODULES.has(name);
