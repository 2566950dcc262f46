import type { HttpClient, HttpResponse } from "../../connectors/http"

/** Learns what time the remote thinks it is, from the Date header of its replies. */
export class RemoteClock {
  /** The remote's time at the origin of `performance.now()`, by the reply that puts it earliest. */
  private origin = Infinity

  /** The same client, with its replies' headers noted. */
  listenTo(http: HttpClient): HttpClient {
    const note = (response: HttpResponse): HttpResponse => {
      const date = Date.parse(response.headers.date ?? "")
      if (date) this.origin = Math.min(this.origin, date - performance.now())
      return response
    }
    return {
      ...http,
      send: (request) => http.send(request).then(note),
      request: (request) => http.request(request).then(note),
    }
  }

  /** The remote's time at a reading of `performance.now()`. Infinity if no reply has told. */
  timeAt(moment: number): number {
    return this.origin + moment
  }
}
