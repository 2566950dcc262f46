export interface HttpRequest {
  /** Defaults to GET, or to POST if there is a body. */
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE"
  url: string | URL
  headers?: Record<string, string>
  /** Text is sent as it is, `URLSearchParams` as a form, and anything else as JSON. */
  body?: string | URLSearchParams | object
  /** Covers the whole exchange. The default is 30. */
  timeout_seconds?: number
  /** A 2xx status is the whole answer, even if its body is too large, stalls or breaks off. */
  status_only?: boolean
}

export interface HttpResponse {
  /** Who answered. Unlike the URL, it holds no secret. */
  host: string
  status: number
  ok: boolean
  /** Names are in lower case. */
  headers: Record<string, string | undefined>
  /** Unless the reply is `ok`, secrets are redacted here and in `json`, so both are safe to cut. */
  text: string
  /** `undefined` unless the text is JSON. */
  json: unknown
}

export interface HttpClient {
  /** Gives the reply whatever its status. Throws a `JobError` if there is none. */
  send(request: HttpRequest): Promise<HttpResponse>
  /** Like `send`, but any status other than 2xx throws its `statusError`. */
  request(request: HttpRequest): Promise<HttpResponse>
  /** Hides secrets in an error that came in a 2xx reply. Call it before you cut or reword that. */
  redact(text: string): string
}

export interface ReplyRedactor {
  /** Tells it of a credential that a request carries. */
  learn(credential: string): void
  text(text: string): string
  data(data: unknown): unknown
}
