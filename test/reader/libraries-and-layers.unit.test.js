import { describe } from 'vitest';
import { enforces, givesNoCheck } from './support.js';

describe('libraries that are named in words', () => {
  enforces([
    ['We use Equinox, not Flax.', 'a.py << import flax.linen as nn', 'a.py << import equinox'],
    ['In new code, avoid Ginkgo.', 'a.go << import . "a.io/b/ginkgo/v2"', 'a.go << import "testing"'],
    ['Do not use coroutines.', 'a.kt << import kotlinx.coroutines.launch', 'a.kt << import kotlin.math.max'],
    ['Never use kits such as Radix or MUI.', "a.tsx << import a from '@mui/x'", "a.tsx << import a from './mui'"],
    ['Use zod for all validation.', "a.ts << import Joi from 'joi'", "a.ts << import z from 'zod'"],
    ['Use zod for forms. The API still has joi.', "a.ts << import a from 'yup'", "a.ts << import a from 'joi'"],
    ['Install dependencies with `bun install`.', 'npm install', 'bun install'],
  ]);

  givesNoCheck(["Don't Click anything odd.", 'No Vitest mocking.']);
});

describe('layers', () => {
  enforces([
    [
      '`jobs/` can import from `models/` (but NOT from `api/`)',
      'app/jobs/a.py << from app.api.run import go',
      'app/jobs/a.py << from app.models.run import Run',
      'app/web/a.py << from app.api.run import go',
    ],
    [
      '`domain` → must not import `server` or `cmd`.',
      'domain/a.go << import "a.io/b/cmd/c"',
      'cmd/a.go << import "a.io/b/cmd/c"',
    ],
  ]);
});
