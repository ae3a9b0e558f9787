-- A store as format 2 wrote it. Every later version must open it, so this file never changes.
PRAGMA application_id = 1433301619;
PRAGMA user_version = 2;

CREATE TABLE apis (
  api TEXT NOT NULL PRIMARY KEY,
  touched INTEGER NOT NULL);
CREATE INDEX apis_by_age ON apis (touched);

CREATE TABLE targets (
  api TEXT NOT NULL PRIMARY KEY REFERENCES apis ON DELETE CASCADE,
  document TEXT NOT NULL,
  base_url TEXT NOT NULL,
  writes TEXT NOT NULL,
  tested INTEGER NOT NULL);

CREATE TABLE positions (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  consumer TEXT NOT NULL,
  producer TEXT NOT NULL,
  position INTEGER NOT NULL,
  touched INTEGER NOT NULL,
  PRIMARY KEY (api, consumer, producer));
CREATE INDEX positions_by_age ON positions (api, touched);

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
  last_seen INTEGER NOT NULL,
  trigger_text TEXT NOT NULL DEFAULT '',
  tries INTEGER NOT NULL DEFAULT 0,
  repeats INTEGER NOT NULL DEFAULT 0,
  fixed INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (api, id));
CREATE INDEX faults_by_age ON faults (api, last_seen);

CREATE TABLE totals (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  operation TEXT NOT NULL,
  requests INTEGER NOT NULL,
  successes INTEGER NOT NULL,
  touched INTEGER NOT NULL,
  PRIMARY KEY (api, operation));
CREATE INDEX totals_by_age ON totals (api, touched);

CREATE TABLE ledger (
  api TEXT NOT NULL,
  id TEXT NOT NULL,
  entry TEXT NOT NULL,
  PRIMARY KEY (api, id));

CREATE TABLE lessons (
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  topic TEXT NOT NULL,
  operation TEXT NOT NULL,
  lesson TEXT NOT NULL,
  touched INTEGER NOT NULL,
  PRIMARY KEY (api, topic, operation));
CREATE INDEX lessons_by_age ON lessons (api, touched);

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
CREATE INDEX oracles_with_verdicts ON oracles (api) WHERE state IN ('confirmed', 'rejected');

CREATE TABLE samples (
  number INTEGER PRIMARY KEY,
  api TEXT NOT NULL REFERENCES apis ON DELETE CASCADE,
  operation TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  sample TEXT NOT NULL);
CREATE INDEX samples_by_operation ON samples (api, operation, number, bytes);

INSERT INTO apis VALUES ('shop', 2);
INSERT INTO targets VALUES ('shop', 'openapi.yaml', 'http://shop.test', 'own', 1000000);
INSERT INTO positions VALUES ('shop', 'reporter', 'steady', 7, 2);
INSERT INTO totals VALUES ('shop', 'POST /pets', 10, 8, 2);
INSERT INTO faults VALUES ('shop', '9f3c21ab', 'server_error', 'warning', '["POST /pets"]', 'it broke', 3,
  '[{"request": {"method": "POST", "url": "http://shop.test/pets", "body": {"base64": "/wA="},
                 "headers": [{"name": "Accept", "value": "*/*"}]},
     "captures": [{"variable": "PET", "pointer": "/id", "value": "4"}]}]',
  500, 'oops', 1000000, 2000000, '', 0, 0, 0);
INSERT INTO ledger VALUES ('shop', 'e2',
  '{"id": "e2", "parent": "e1", "order": 2, "operation": "POST /pets", "base_url": "http://shop.test",
    "user": "alice", "marker": "unrest-1", "marked_fields": ["name"], "located": true, "answered": true,
    "removal": {"method": "DELETE", "url": "http://shop.test/pets/4", "headers": [], "body": null},
    "read_url": "http://shop.test/pets/4", "fingerprint": [{"name": "/name", "value": "unrest-1"}],
    "list_urls": ["http://shop.test/pets"], "key_pointers": ["/id"],
    "removal_pattern": {"method": "DELETE", "url": "http://shop.test/pets/${0}", "headers": [], "body": null}}');
INSERT INTO lessons VALUES ('shop', 'rules', 'POST /pets', '[1]', 2);
INSERT INTO oracles VALUES ('shop', 'POST /pets', 201, 'response.id >= 1', 'trusted', 'bound', 40, 3, 2);
INSERT INTO samples VALUES (1, 'shop', 'POST /pets', 184,
  '{"operation": "POST /pets", "status": 201, "headers": [{"name": "ETag", "value": "1"}], "body": {"base64": "/wA="},
    "request": {"method": "POST", "url": "http://shop.test/pets", "headers": [], "body": "{}"}}');
