-- A store as format 3 wrote it. Every later version must open it, so this file never changes.
PRAGMA application_id = 1433301619;
PRAGMA user_version = 3;

CREATE TABLE apis (
  api TEXT NOT NULL PRIMARY KEY,
  touched INTEGER NOT NULL);
INSERT INTO "apis" VALUES('shop',7);
CREATE TABLE bots (
  api TEXT NOT NULL,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  orders INTEGER NOT NULL DEFAULT 0,
  runs_asked INTEGER NOT NULL DEFAULT 0,
  worker TEXT NOT NULL DEFAULT '',
  token INTEGER NOT NULL DEFAULT 0,
  state TEXT NOT NULL DEFAULT 'stopped',
  activity TEXT NOT NULL DEFAULT '',
  pid INTEGER NOT NULL DEFAULT 0,
  restarts INTEGER NOT NULL DEFAULT 0,
  since INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (api, name));
INSERT INTO "bots" VALUES('shop','steady','tester',1,0,'',0,'stopped','',0,0,0);
CREATE TABLE cells (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  operation TEXT NOT NULL,
  strategy TEXT NOT NULL,
  validity INTEGER NOT NULL,
  status INTEGER NOT NULL,
  latency INTEGER NOT NULL,
  size INTEGER NOT NULL,
  inputs INTEGER NOT NULL,
  tests INTEGER NOT NULL,
  failures INTEGER NOT NULL,
  new_coverage INTEGER NOT NULL,
  new_faults INTEGER NOT NULL,
  novelties INTEGER NOT NULL,
  PRIMARY KEY (api, operation, strategy, validity, status, latency, size, inputs)) WITHOUT ROWID;
INSERT INTO "cells" VALUES('shop','POST /pets','random',1,201,2,3,4,10,5,6,7,8);
CREATE TABLE events (
  number INTEGER PRIMARY KEY,
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  time INTEGER NOT NULL,
  what TEXT NOT NULL,
  text TEXT NOT NULL,
  millionths INTEGER NOT NULL);
INSERT INTO "events" VALUES(1,'shop','fault','9f3c21ab',1000000,'opened','it broke',0);
INSERT INTO "events" VALUES(2,'shop','health','api',3000000,'down','no answer',-250000);
CREATE TABLE faults (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  id TEXT NOT NULL,
  check_name TEXT NOT NULL,
  severity TEXT NOT NULL,
  operations TEXT NOT NULL,
  message TEXT NOT NULL,
  count INTEGER NOT NULL,
  steps TEXT NOT NULL,
  status INTEGER NOT NULL,
  answer TEXT NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL, trigger_text TEXT NOT NULL DEFAULT '', tries INTEGER NOT NULL DEFAULT 0, repeats INTEGER NOT NULL DEFAULT 0, fixed INTEGER NOT NULL DEFAULT 0, watch TEXT NOT NULL DEFAULT '{}', fuller_steps TEXT NOT NULL DEFAULT '[]',
  PRIMARY KEY (api, id));
INSERT INTO "faults" VALUES('shop','9f3c21ab','server_error','warning','["POST /pets"]','it broke',3,'[{"captures":[{"pointer":"/id","value":"4","variable":"PET"}],"request":{"body":{"base64":"/wA="},"headers":[{"name":"Accept","value":"*/*"}],"method":"POST","url":"http://shop.test/pets"}}]',500,'oops',1000000,2000000,'',0,0,0,'{"alert":"","confirmed":false,"count_at_start":0,"count_at_try":0,"finder":"","muted":false,"next_try":0,"passes":0,"regressions":0,"requests_at_return":0,"requests_at_start":0,"returns":0,"since":0}','[]');
CREATE TABLE journals (
  api TEXT NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
  last_segment INTEGER NOT NULL,
  exchanges INTEGER NOT NULL,
  bytes INTEGER NOT NULL);
INSERT INTO "journals" VALUES('shop',1,2,279);
CREATE TABLE ledger (
  api TEXT NOT NULL,
  id TEXT NOT NULL,
  entry TEXT NOT NULL, owner INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (api, id));
INSERT INTO "ledger" VALUES('shop','e2','{"answered":true,"base_url":"http://shop.test","fingerprint":[{"name":"/name","value":"unrest-1"}],"id":"e2","key_pointers":["/id"],"list_urls":["http://shop.test/pets"],"located":true,"marked_fields":["name"],"marker":"unrest-1","operation":"POST /pets","order":2,"parent":"e1","read_url":"http://shop.test/pets/4","removal":{"body":null,"headers":[],"method":"DELETE","url":"http://shop.test/pets/4"},"removal_pattern":{"body":null,"headers":[],"method":"DELETE","url":"http://shop.test/pets/${0}"},"user":"alice"}',0);
CREATE TABLE lessons (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  topic TEXT NOT NULL,
  operation TEXT NOT NULL,
  lesson TEXT NOT NULL,
  touched INTEGER NOT NULL,
  PRIMARY KEY (api, topic, operation));
INSERT INTO "lessons" VALUES('shop','rules','POST /pets','[1]',4);
CREATE TABLE letters (
  number INTEGER PRIMARY KEY,
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  channel TEXT NOT NULL,
  alert_key TEXT NOT NULL,
  body TEXT NOT NULL,
  posted INTEGER NOT NULL,
  next_try INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  UNIQUE (api, channel, alert_key));
INSERT INTO "letters" VALUES(1,'shop','webhook','k1','{}',4000000,5000000,2);
CREATE TABLE oracles (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  operation TEXT NOT NULL,
  status INTEGER NOT NULL,
  expression TEXT NOT NULL,
  state TEXT NOT NULL,
  kind TEXT NOT NULL,
  support INTEGER NOT NULL,
  challenges INTEGER NOT NULL,
  touched INTEGER NOT NULL,
  PRIMARY KEY (api, operation, status, expression));
INSERT INTO "oracles" VALUES('shop','POST /pets',201,'response.id >= 1','trusted','bound',40,3,5);
CREATE TABLE paces (
  api TEXT NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
  next_turn INTEGER NOT NULL DEFAULT 0,
  held_until INTEGER NOT NULL DEFAULT 0,
  day INTEGER NOT NULL DEFAULT 0,
  sent INTEGER NOT NULL DEFAULT 0);
CREATE TABLE periods (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  span INTEGER NOT NULL,
  start INTEGER NOT NULL,
  counts TEXT NOT NULL,
  PRIMARY KEY (api, span, start)) WITHOUT ROWID;
INSERT INTO "periods" VALUES('shop',0,0,'10 8 0 0 0 0 0 0 0 1 9 0 0 0 0 0 0 0 0 0 0 0 ');
INSERT INTO "periods" VALUES('shop',10000000,10000000,'10 8 0 0 0 0 0 0 0 1 9 0 0 0 0 0 0 0 0 0 0 0 ');
INSERT INTO "periods" VALUES('shop',300000000,0,'10 8 0 0 0 0 0 0 0 1 9 0 0 0 0 0 0 0 0 0 0 0 ');
INSERT INTO "periods" VALUES('shop',21600000000,0,'10 8 0 0 0 0 0 0 0 1 9 0 0 0 0 0 0 0 0 0 0 0 ');
CREATE TABLE positions (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  consumer TEXT NOT NULL,
  producer TEXT NOT NULL,
  position INTEGER NOT NULL,
  touched INTEGER NOT NULL,
  PRIMARY KEY (api, consumer, producer));
INSERT INTO "positions" VALUES('shop','reporter','steady',7,3);
INSERT INTO "positions" VALUES('shop','miner','journal',1,7);
CREATE TABLE samples (
  number INTEGER PRIMARY KEY,
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  operation TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  sample TEXT NOT NULL);
INSERT INTO "samples" VALUES(1,'shop','POST /pets',187,'{"body":{"base64":"/wA="},"headers":[{"name":"ETag","value":"1"}],"operation":"POST /pets","request":{"body":"{}","headers":[],"method":"POST","url":"http://shop.test/pets"},"status":201}');
CREATE TABLE segments (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  number INTEGER NOT NULL,
  producer TEXT NOT NULL,
  first_exchange INTEGER NOT NULL,
  exchanges INTEGER NOT NULL,
  time INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (api, number),
  UNIQUE (api, producer, first_exchange));
INSERT INTO "segments" VALUES('shop',1,'steady',1,2,2000000,279,X'019701780163622B2E494D4CA9643CD062CB15E01F1CA2A05F905A52CCC0C802E2886694941458E9EB1767E417E895A41697402599AA6B4F323230FD6740028C0C50A3981A3AAB28350A0085D12704');
CREATE TABLE snapshots (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (api, name));
INSERT INTO "snapshots" VALUES('shop','oracles',1,X'');
INSERT INTO "snapshots" VALUES('shop','health',1,X'7B2263657274696669636174655F657870697279223A6E756C6C2C226772616465223A332C22726561736F6E223A226E6F20616E73776572222C2273696E6365223A333030303030307D');
CREATE TABLE targets (
  api TEXT NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
  document TEXT NOT NULL,
  base_url TEXT NOT NULL,
  writes TEXT NOT NULL,
  tested INTEGER NOT NULL);
INSERT INTO "targets" VALUES('shop','openapi.yaml','http://shop.test','own',1000000);
CREATE TABLE totals (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  operation TEXT NOT NULL,
  requests INTEGER NOT NULL,
  successes INTEGER NOT NULL,
  touched INTEGER NOT NULL,
  PRIMARY KEY (api, operation));
INSERT INTO "totals" VALUES('shop','POST /pets',10,8,3);
CREATE TABLE workers (
  id TEXT NOT NULL PRIMARY KEY,
  host TEXT NOT NULL,
  place TEXT NOT NULL,
  pid INTEGER NOT NULL,
  roster TEXT NOT NULL,
  expires INTEGER NOT NULL);
CREATE INDEX apis_by_age ON apis (touched);
CREATE INDEX positions_by_age ON positions (api, touched);
CREATE INDEX faults_by_age ON faults (api, last_seen);
CREATE INDEX totals_by_age ON totals (api, touched);
CREATE INDEX lessons_by_age ON lessons (api, touched);
CREATE INDEX oracles_with_verdicts ON oracles (api) WHERE state IN ('confirmed', 'rejected');
CREATE INDEX samples_by_operation ON samples (api, operation, number, bytes);
CREATE INDEX snapshot_versions ON snapshots (api, name, version);
CREATE INDEX events_by_kind ON events (api, kind, number);
CREATE INDEX events_by_subject ON events (api, kind, subject, number);
