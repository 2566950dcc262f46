import type { Connection, Sql } from "./types"

/** How far a sweep or a poll has read. Both `at` and `position` are `null` before it has begun. */
export interface Cursor<Position = never> {
  name: string
  at: Date | null
  /** Whatever else its pass must remember, such as the row at which it stopped. */
  position: Position | null
  /** The database's time when this was read. A worker's own clock may be wrong, so it sets no cursor. */
  read_at: Date
  /** Whether it was last moved a day ago or more. */
  is_day_old: boolean
  revision: number
}

/** For a pass that is done once a day, and has a position only while it is under way. */
export function isDailyPassDue({ at, position, is_day_old }: Cursor<unknown>): boolean {
  return !at || position !== null || is_day_old
}

export class Cursors {
  constructor(private readonly db: Sql) {}

  async read<Position = never>(
    { id }: Connection,
    name: string,
  ): Promise<Cursor<Position> & { scope_changed_at: Date | null }> {
    const [cursor] = await this.db.query<Cursor<Position> & { scope_changed_at: Date | null }>(
      `select wanted.name, at, position, scope_changed_at, coalesce(revision, 0) as revision, now() as read_at,
        coalesce(moved_at <= queue_hub_now() - interval '1 day', false) as is_day_old
      from (select ?::text as name) wanted
      left join queue_hub_cursor c on c.connection_id = ? and c.name = wanted.name`,
      [name, id],
    )
    return cursor
  }

  /** For a pass that starts again from the beginning whenever the connection's scope changes. */
  async readSinceScopeChange<Position = never>(
    connection: Connection,
    name: string,
  ): Promise<Cursor<Position>> {
    const cursor = await this.read<Position>(connection, name)
    const isCurrent = cursor.scope_changed_at?.getTime() === connection.scope_changed_at.getTime()
    return isCurrent ? cursor : { ...cursor, at: null, position: null }
  }

  /** When each of the connection's cursors was last moved, by its name. */
  async lastMoves({ id }: Connection): Promise<Map<string, Date>> {
    const rows = await this.db.query<{ name: string; moved_at: Date }>(
      "select name, moved_at from queue_hub_cursor where connection_id = ?",
      [id],
    )
    return new Map(rows.map(({ name, moved_at }) => [name, moved_at]))
  }

  /**
   * Does nothing if the cursor was rewound after it was read, or if the connection's scope has
   * changed, since what was read under the earlier settings must then be read again.
   */
  async moveIfCurrent<Position>(
    { id, scope_changed_at }: Connection,
    { name, revision }: Cursor<Position>,
    at: Date | null,
    position?: Position,
  ): Promise<void> {
    await this.db.query(
      `insert into queue_hub_cursor as c (connection_id, name, at, position, scope_changed_at, moved_at)
      select id, :name, :at, :position, scope_changed_at, queue_hub_now() from queue_hub_connection
      where id = :id and scope_changed_at = :scope_changed_at for share
      on conflict (connection_id, name) do update set (at, position, scope_changed_at, moved_at)
        = (excluded.at, excluded.position, excluded.scope_changed_at, excluded.moved_at)
      where c.revision = :revision`,
      { id, scope_changed_at, name, revision, at, position: JSON.stringify(position) ?? null },
    )
  }

  /** Makes a pass start again from the beginning, even while it is running. */
  async rewind(connection_id: string, name: string): Promise<void> {
    await this.db.query(
      `insert into queue_hub_cursor as c (connection_id, name, revision)
      select id, ?, 1 from queue_hub_connection where id = ?
      on conflict (connection_id, name) do update set at = null, position = null, revision = c.revision + 1`,
      [name, connection_id],
    )
  }
}
