export const ITEMS = { shipping: "901", discount: "902", adjustment: "903", tax: "904" }
export const UNITS = { each: "1", pack: "2" }
/** The tax code that a US account with legacy tax has built in. */
export const NOT_TAXABLE = "-7"

/** The tables that SuiteQL can read, besides `record`, `stock` and `period`, with a small OneWorld company. */
export const SCHEMA = `
  create table record (id integer primary key autoincrement, type, family, external_id, json);
  create unique index record_external_id on record (family, external_id);
  create table stock (item integer, location integer, on_hand, demand, changed, primary key (item, location));

  create table trackingnumber (id integer primary key, trackingnumber);
  create table customer (id integer primary key, entityid, externalid, email, isinactive default 'F');

  create table item (id integer primary key, itemid text unique, displayname, itemtype, subtype,
    isfulfillable, isinactive default 'F', saleunit integer, islotitem, isserialitem, usebins);
  create table itemmember (parentitem integer, item integer, quantity);
  create table unitstypeuom (internalid integer primary key, unitstype integer, conversionrate, baseunit);
  insert into item (id, itemid, itemtype, subtype, isfulfillable) values
    (${ITEMS.shipping}, 'Web shipping', 'OthCharge', 'Sale', 'F'),
    (${ITEMS.discount}, 'Web discount', 'Discount', null, 'F'),
    (${ITEMS.adjustment}, 'Web adjustment', 'OthCharge', 'Sale', 'F'),
    (${ITEMS.tax}, 'Web sales tax', 'OthCharge', 'Sale', 'F');

  create table contact (id integer primary key, externalid unique, company integer, firstname, lastname, email);

  create table subsidiary (id integer primary key, name, country default 'US', isinactive default 'F');
  insert into subsidiary (id, name) values (1, 'Parent Company'), (2, 'Web Shop Inc.');
  create table customersubsidiaryrelationship (id integer primary key, entity integer, subsidiary integer,
    unique (entity, subsidiary));
  create table paymentmethod (id integer primary key, name, isinactive default 'F');
  insert into paymentmethod (id, name) values (1, 'Cash'), (2, 'Check');
  create table location (id integer primary key, name, subsidiary integer, isinactive default 'F');
  insert into location (id, name, subsidiary) values (1, 'Head Office', 1), (2, 'Warehouse', 2), (3, 'Outlet', 2);
  create table currency (id integer primary key, name, symbol, currencyprecision, isinactive default 'F');
  insert into currency (id, name, symbol, currencyprecision) values
    (1, 'US Dollar', 'USD', 2), (4, 'Euro', 'EUR', 2), (5, 'Yen', 'JPY', 0), (6, 'Kuwaiti Dinar', 'KWD', 2);
  create table account (id integer primary key, fullname, accttype, isinactive default 'F');
  insert into account (id, fullname, accttype) values (1, 'Checking', 'Bank'), (7, 'Accounts Receivable', 'AcctRec');
  create table shipitem (id integer primary key, itemid, isinactive default 'F');
  insert into shipitem (id, itemid) values (801, 'Standard'), (802, 'Express'), (803, 'UPS Ground');
  create table taxtype (id integer primary key, country);
  insert into taxtype values (11, 'US'), (12, 'DE'), (13, 'FR'), (14, 'JP'), (15, 'CA');
  create table salestaxitem (id integer primary key, name, taxtype integer, rate, isinactive default 'F');
  insert into salestaxitem (id, name, taxtype, rate) values
    (701, 'Sales tax', 11, 8.25), (${NOT_TAXABLE}, '-Not Taxable-', null, 0),
    (702, 'DE 19%', 12, 19), (703, 'DE 7%', 12, 7), (704, 'FR 20%', 13, 20), (705, 'FR 7%', 13, 7),
    (706, 'JP 10%', 14, 10), (707, 'JP 7%', 14, 7), (708, 'GST 10%', 15, 10), (709, 'GST 7%', 15, 7);
  create table period (closed_until);
  insert into period values ('2000-01-01');
  create table companyfeaturesetup (id primary key, isactive default 'T');
  insert into companyfeaturesetup (id) values ('SALESORDERS'), ('RECEIVABLES'), ('ADVSHIPPING'),
    ('MULTILOCINVT'), ('MULTICURRENCY'), ('SUBSIDIARIES'), ('TAX_OVERHAULING'),
    ('PAYMENTINSTRUMENTS'), ('MULTISUBSIDIARYCUSTOMER');

  create view aggregateitemlocation as select item, location,
    nullif(on_hand, 0) as quantityonhand,
    nullif(max(min(on_hand, demand), 0), 0) as quantitycommitted,
    nullif(demand - max(min(on_hand, demand), 0), 0) as quantitybackordered,
    nullif(max(on_hand - demand * available_excludes_committed(), 0), 0) as quantityavailable,
    changed as lastquantityavailablechange
  from stock;
`
