const NO_URL = 'https://your-endpoint.example/v1'

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

/** A command that sends `body` byte for byte. The key comes from the environment. */
export function asCurl(body: string, baseUrl: string = NO_URL): string {
  return [
    `curl ${shellQuote(`${baseUrl}/chat/completions`)} --globoff --no-buffer`,
    `-H 'content-type: application/json'`,
    '-H "authorization: Bearer $API_KEY"',
    `--data-raw ${shellQuote(body)}`,
  ].join(' \\\n  ')
}

export function asOpenAiCode(body: string, baseUrl: string = NO_URL): string {
  return `import OpenAI from 'openai'

const client = new OpenAI({ baseURL: ${JSON.stringify(baseUrl)}, apiKey: process.env.API_KEY })

const stream = await client.chat.completions.create(${JSON.stringify(JSON.parse(body), null, 2)})

for await (const chunk of stream) console.log(JSON.stringify(chunk))
`
}
