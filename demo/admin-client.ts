import axios, { type AxiosInstance } from "axios"

export const ADMIN_EMAIL = "admin@example.test"
export const HUB = "/admin/queue-hub"

/** A client whose errors say which request failed and what the store answered. */
export function httpClient(baseURL?: string, headers: Record<string, string> = {}): AxiosInstance {
  const client = axios.create({ baseURL, headers, proxy: false })
  client.interceptors.response.use(undefined, (error) => {
    const { config, response } = error
    error.message += `: ${config?.method} ${config?.url} ${JSON.stringify(response?.data ?? "")}`
    throw error
  })
  return client
}

export async function logIn(url: string, password: string): Promise<AxiosInstance> {
  const login = { email: ADMIN_EMAIL, password }
  const { data } = await httpClient(url).post("/auth/user/emailpass", login)
  return httpClient(url, { authorization: `Bearer ${data.token}` })
}
