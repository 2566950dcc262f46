import type { Sql } from "../../modules/sync/types"

export interface Person {
  customer_ids: string[]
  order_ids: string[]
}

const ADDRESS_TERMS =
  "a.first_name, a.last_name, a.company, a.address_1, a.address_2, a.city, a.postal_code, a.phone"

/** Deleted customers and orders too. */
export async function findPerson(
  db: Sql,
  by: { email?: string; customer_ids?: string[] },
): Promise<Person> {
  const [person] = await db.query<Person>(
    `select customers.ids as customer_ids, array(
      select id from "order" where customer_id = any(customers.ids) or :email::text is not null and lower(trim(email)) = :email
      order by id
    ) as order_ids
    from (select array(select id from customer where id = any(:ids) or lower(email) = :email order by id) as ids) customers`,
    { email: by.email ?? null, ids: by.customer_ids ?? [] },
  )
  return person
}

/** What the store knows of them that another text could quote. */
export async function readTerms(db: Sql, ids: string[]): Promise<string[]> {
  const rows = await db.query<{ term: string }>(
    `select distinct term from (
      select unnest(array[email, first_name, last_name, company_name, phone]) from customer where id = any(:ids)
      union all select unnest(array[${ADDRESS_TERMS}]) from customer_address a where customer_id = any(:ids)
      union all select unnest(array[o.email, ${ADDRESS_TERMS}]) from "order" o
        left join order_address a on a.id in (o.shipping_address_id, o.billing_address_id) where o.id = any(:ids)
    ) terms (term) where term is not null`,
    { ids },
  )
  return rows.map(({ term }) => term)
}

/** Leaves out an address that a remaining customer shares, as when a duplicate is deleted. */
export async function readOwnEmails(db: Sql, ids: string[]): Promise<string[]> {
  const rows = await db.query<{ email: string }>(
    `select distinct lower(email) as email from customer c
    where id = any(:ids) and email <> '' and not exists (
      select from customer where lower(email) = lower(c.email) and deleted_at is null and id <> all(:ids)
    )`,
    { ids },
  )
  return rows.map(({ email }) => email)
}
