import { describeClient } from './client-suite.js';

describeClient('claude');
describeClient('pi');
