/** What an embedding endpoint is, unless its address or model is given. */
export const DEFAULT_ENDPOINT = {
  url: 'https://openrouter.ai/api/v1/embeddings',
  model: 'openai/text-embedding-3-small',
}
