import Medusa from "@medusajs/js-sdk"

const sdk = new Medusa({
  baseUrl: __BACKEND_URL__ || "/",
  auth: {
    type: __AUTH_TYPE__ ?? "session",
    jwtTokenStorageKey: __JWT_TOKEN_STORAGE_KEY__ || undefined,
  },
})

const BASE = "/admin/queue-hub"

/** Paths are relative to the hub's admin API. */
export const api = {
  get: <Reply>(path: string, query?: object): Promise<Reply> =>
    sdk.client.fetch(BASE + path, { query }),
  post: <Reply>(path: string, body: object = {}): Promise<Reply> =>
    sdk.client.fetch(BASE + path, { method: "POST", body }),
  upload: <Reply>(path: string, file: File, query?: object): Promise<Reply> =>
    sdk.client.fetch(BASE + path, {
      method: "POST",
      body: file,
      query,
      headers: { "content-type": "text/csv" },
    }),
  download: async (path: string, query?: object): Promise<Blob> =>
    (
      await sdk.client.fetch<Response>(BASE + path, { query, headers: { accept: "text/csv" } })
    ).blob(),
  delete: <Reply>(path: string): Promise<Reply> =>
    sdk.client.fetch(BASE + path, { method: "DELETE" }),
}

export const queuePath = (id: string): string => `/queues/${encodeURIComponent(id)}`
