import * as v from 'valibot';
import { described } from '../core/policy/config/fields.ts';

export interface ToolAnswer {
  text: string;
  data: object;
  refused?: boolean;
}

export interface Tool<Schema extends v.GenericSchema = v.GenericSchema> {
  name: string;
  description: string;
  input: Schema;
  readOnly: boolean;
  call(input: v.InferOutput<Schema>): Promise<ToolAnswer>;
}

export const defineTool = <Schema extends v.GenericSchema>(tool: Tool<Schema>): Tool => tool;
export const text = (description: string) => described(v.string(), description);
