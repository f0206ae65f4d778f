import { createServer } from 'node:http';

const event = (data, name) => `${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
const typed = (type, fields) => event({ type, ...fields }, type);

// Each turns one reply, `{text}` or `{calls}`, into the server-sent events of one vendor's API.
function anthropic({ id, text, calls }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const blocks = calls?.map(({ id, name, input }) => [
    { type: 'tool_use', id, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ]) ?? [
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
  ];
  return [
    typed('message_start', { message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } }),
    ...blocks.flatMap(([content_block, delta], index) => [
      typed('content_block_start', { index, content_block }),
      typed('content_block_delta', { index, delta }),
      typed('content_block_stop', { index }),
    ]),
    typed('message_delta', { delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage }),
    typed('message_stop'),
  ];
}

function responses({ id, text, calls }) {
  const items = calls?.map(({ id, name, input }) =>
    typeof input === 'string'
      ? { type: 'custom_tool_call', call_id: id, name, input }
      : { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) },
  ) ?? [{ type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text }] }];
  return [
    typed('response.created', { response: { id } }),
    ...items.map((item) => typed('response.output_item.done', { item })),
    typed('response.completed', { response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } }),
  ];
}

function gemini({ text, calls }) {
  const parts = calls?.map(({ name, input }) => ({ functionCall: { name, args: input } })) ?? [{ text }];
  return [event({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] })];
}

function chat({ id, text, calls }) {
  const chunk = (delta, finish_reason) =>
    event({ id, object: 'chat.completion.chunk', model: 'm', choices: [{ index: 0, delta, finish_reason }] });
  const tool_calls = calls?.map(({ id, name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [
    chunk({ role: 'assistant', content: text, tool_calls }, null),
    chunk({}, calls ? 'tool_calls' : 'stop'),
    'data: [DONE]\n\n',
  ];
}

const APIS = [
  [/\/messages(\?|$)/, anthropic],
  [/\/responses$/, responses],
  [/:streamGenerateContent/, gemini],
  [/\/chat\/completions$/, chat],
];

/**
 * A model on loopback that follows a script. Each request that offers tools gets the next of `turns`: a list of
 * `{name, input}` calls, or a function that resolves to one. Every other request gets `text`. `requests` holds each
 * body, as the model would read it.
 */
export async function startModel({ turns = [], text = 'Done.' } = {}) {
  const waiting = [...turns];
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const [, format] = APIS.find(([path]) => path.test(request.url)) ?? [];
    if (!format) return void response.writeHead(404).end('{}');
    const id = `r${requests.push(body)}`;
    const offersTools = JSON.parse(body).tools?.some((tool) => tool.functionDeclarations?.length !== 0);
    const turn = offersTools ? waiting.shift() : undefined;
    const planned = typeof turn === 'function' ? await turn() : turn;
    const calls = planned?.map((call, index) => ({ id: `call_${id}_${index}`, ...call }));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(format(calls ? { id, calls } : { id, text }).join(''));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** The turns that no request asked for. */
    waiting,
    close: () => {
      server.closeAllConnections();
      server.close();
    },
  };
}
