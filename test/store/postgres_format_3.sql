-- A store as format 3 wrote it. Every later version must open it, so this file never changes.
CREATE TABLE apis (
    api bytea NOT NULL,
    touched bigint NOT NULL
);
CREATE TABLE bots (
    api bytea NOT NULL,
    name bytea NOT NULL,
    kind bytea NOT NULL,
    orders bigint DEFAULT 0 NOT NULL,
    runs_asked bigint DEFAULT 0 NOT NULL,
    worker bytea DEFAULT '\x'::bytea NOT NULL,
    token bigint DEFAULT 0 NOT NULL,
    state bytea DEFAULT '\x73746f70706564'::bytea NOT NULL,
    activity bytea DEFAULT '\x'::bytea NOT NULL,
    pid bigint DEFAULT 0 NOT NULL,
    restarts bigint DEFAULT 0 NOT NULL,
    since bigint DEFAULT 0 NOT NULL
);
CREATE TABLE cells (
    api bytea NOT NULL,
    operation bytea NOT NULL,
    strategy bytea NOT NULL,
    validity bigint NOT NULL,
    status bigint NOT NULL,
    latency bigint NOT NULL,
    size bigint NOT NULL,
    inputs bigint NOT NULL,
    tests bigint NOT NULL,
    failures bigint NOT NULL,
    new_coverage bigint NOT NULL,
    new_faults bigint NOT NULL,
    novelties bigint NOT NULL
);
CREATE TABLE events (
    number bigint NOT NULL,
    api bytea NOT NULL,
    kind bytea NOT NULL,
    subject bytea NOT NULL,
    "time" bigint NOT NULL,
    what bytea NOT NULL,
    text bytea NOT NULL,
    millionths bigint NOT NULL
);
ALTER TABLE events ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY;
CREATE TABLE faults (
    rowid bigint NOT NULL,
    api bytea NOT NULL,
    id bytea NOT NULL,
    check_name bytea NOT NULL,
    severity bytea NOT NULL,
    operations bytea NOT NULL,
    message bytea NOT NULL,
    count bigint NOT NULL,
    steps bytea NOT NULL,
    status bigint NOT NULL,
    answer bytea NOT NULL,
    first_seen bigint NOT NULL,
    last_seen bigint NOT NULL,
    trigger_text bytea NOT NULL,
    tries bigint NOT NULL,
    repeats bigint NOT NULL,
    fixed bigint NOT NULL,
    watch bytea NOT NULL,
    fuller_steps bytea NOT NULL
);
ALTER TABLE faults ALTER COLUMN rowid ADD GENERATED ALWAYS AS IDENTITY;
CREATE TABLE journals (
    api bytea NOT NULL,
    last_segment bigint NOT NULL,
    exchanges bigint NOT NULL,
    bytes bigint NOT NULL
);
CREATE TABLE ledger (
    rowid bigint NOT NULL,
    api bytea NOT NULL,
    id bytea NOT NULL,
    entry bytea NOT NULL,
    owner bigint NOT NULL
);
ALTER TABLE ledger ALTER COLUMN rowid ADD GENERATED ALWAYS AS IDENTITY;
CREATE TABLE lessons (
    api bytea NOT NULL,
    topic bytea NOT NULL,
    operation bytea NOT NULL,
    lesson bytea NOT NULL,
    touched bigint NOT NULL
);
CREATE TABLE letters (
    number bigint NOT NULL,
    api bytea NOT NULL,
    channel bytea NOT NULL,
    alert_key bytea NOT NULL,
    body bytea NOT NULL,
    posted bigint NOT NULL,
    next_try bigint NOT NULL,
    attempts bigint NOT NULL
);
ALTER TABLE letters ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY;
CREATE TABLE oracles (
    api bytea NOT NULL,
    operation bytea NOT NULL,
    status bigint NOT NULL,
    expression bytea NOT NULL,
    state bytea NOT NULL,
    kind bytea NOT NULL,
    support bigint NOT NULL,
    challenges bigint NOT NULL,
    touched bigint NOT NULL
);
ALTER TABLE ONLY oracles REPLICA IDENTITY FULL;
CREATE TABLE paces (
    api bytea NOT NULL,
    next_turn bigint DEFAULT 0 NOT NULL,
    held_until bigint DEFAULT 0 NOT NULL,
    day bigint DEFAULT 0 NOT NULL,
    sent bigint DEFAULT 0 NOT NULL
);
CREATE TABLE periods (
    api bytea NOT NULL,
    span bigint NOT NULL,
    start bigint NOT NULL,
    counts bytea NOT NULL
);
CREATE TABLE positions (
    api bytea NOT NULL,
    consumer bytea NOT NULL,
    producer bytea NOT NULL,
    "position" bigint NOT NULL,
    touched bigint NOT NULL
);
CREATE TABLE receipts (
    session bigint NOT NULL,
    serial bigint NOT NULL,
    written timestamp with time zone NOT NULL
);
CREATE TABLE samples (
    number bigint NOT NULL,
    api bytea NOT NULL,
    operation bytea NOT NULL,
    bytes bigint NOT NULL,
    sample bytea NOT NULL
);
ALTER TABLE samples ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY;
CREATE TABLE segments (
    api bytea NOT NULL,
    number bigint NOT NULL,
    producer bytea NOT NULL,
    first_exchange bigint NOT NULL,
    exchanges bigint NOT NULL,
    "time" bigint NOT NULL,
    bytes bigint NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE snapshots (
    api bytea NOT NULL,
    name bytea NOT NULL,
    version bigint NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE targets (
    rowid bigint NOT NULL,
    api bytea NOT NULL,
    document bytea NOT NULL,
    base_url bytea NOT NULL,
    writes bytea NOT NULL,
    tested bigint NOT NULL
);
ALTER TABLE targets ALTER COLUMN rowid ADD GENERATED ALWAYS AS IDENTITY;
CREATE TABLE totals (
    api bytea NOT NULL,
    operation bytea NOT NULL,
    requests bigint NOT NULL,
    successes bigint NOT NULL,
    touched bigint NOT NULL
);
CREATE TABLE unrest_store (
    format bigint NOT NULL
);
CREATE TABLE workers (
    id bytea NOT NULL,
    host bytea NOT NULL,
    place bytea NOT NULL,
    pid bigint NOT NULL,
    roster bytea NOT NULL,
    expires bigint NOT NULL
);
INSERT INTO apis VALUES ('\x73686f70', 7);
INSERT INTO bots VALUES ('\x73686f70', '\x737465616479', '\x746573746572', 1, 0, '\x', 0, '\x73746f70706564', '\x', 0, 0, 0);
INSERT INTO cells VALUES ('\x73686f70', '\x504f5354202f70657473', '\x72616e646f6d', 1, 201, 2, 3, 4, 10, 5, 6, 7, 8);
INSERT INTO events OVERRIDING SYSTEM VALUE VALUES (1, '\x73686f70', '\x6661756c74', '\x3966336332316162', 1000000, '\x6f70656e6564', '\x69742062726f6b65', 0);
INSERT INTO events OVERRIDING SYSTEM VALUE VALUES (2, '\x73686f70', '\x6865616c7468', '\x617069', 3000000, '\x646f776e', '\x6e6f20616e73776572', -250000);
INSERT INTO faults OVERRIDING SYSTEM VALUE VALUES (1, '\x73686f70', '\x3966336332316162', '\x7365727665725f6572726f72', '\x7761726e696e67', '\x5b22504f5354202f70657473225d', '\x69742062726f6b65', 3, '\x5b7b226361707475726573223a5b7b22706f696e746572223a222f6964222c2276616c7565223a2234222c227661726961626c65223a22504554227d5d2c2272657175657374223a7b22626f6479223a7b22626173653634223a222f77413d227d2c2268656164657273223a5b7b226e616d65223a22416363657074222c2276616c7565223a222a2f2a227d5d2c226d6574686f64223a22504f5354222c2275726c223a22687474703a2f2f73686f702e746573742f70657473227d7d5d', 500, '\x6f6f7073', 1000000, 2000000, '\x', 0, 0, 0, '\x7b22616c657274223a22222c22636f6e6669726d6564223a66616c73652c22636f756e745f61745f7374617274223a302c22636f756e745f61745f747279223a302c2266696e646572223a22222c226d75746564223a66616c73652c226e6578745f747279223a302c22706173736573223a302c2272656772657373696f6e73223a302c2272657175657374735f61745f72657475726e223a302c2272657175657374735f61745f7374617274223a302c2272657475726e73223a302c2273696e6365223a307d', '\x5b5d');
INSERT INTO journals VALUES ('\x73686f70', 1, 2, 279);
INSERT INTO ledger OVERRIDING SYSTEM VALUE VALUES (1, '\x73686f70', '\x6532', '\x7b22616e737765726564223a747275652c22626173655f75726c223a22687474703a2f2f73686f702e74657374222c2266696e6765727072696e74223a5b7b226e616d65223a222f6e616d65222c2276616c7565223a22756e726573742d31227d5d2c226964223a226532222c226b65795f706f696e74657273223a5b222f6964225d2c226c6973745f75726c73223a5b22687474703a2f2f73686f702e746573742f70657473225d2c226c6f6361746564223a747275652c226d61726b65645f6669656c6473223a5b226e616d65225d2c226d61726b6572223a22756e726573742d31222c226f7065726174696f6e223a22504f5354202f70657473222c226f72646572223a322c22706172656e74223a226531222c22726561645f75726c223a22687474703a2f2f73686f702e746573742f706574732f34222c2272656d6f76616c223a7b22626f6479223a6e756c6c2c2268656164657273223a5b5d2c226d6574686f64223a2244454c455445222c2275726c223a22687474703a2f2f73686f702e746573742f706574732f34227d2c2272656d6f76616c5f7061747465726e223a7b22626f6479223a6e756c6c2c2268656164657273223a5b5d2c226d6574686f64223a2244454c455445222c2275726c223a22687474703a2f2f73686f702e746573742f706574732f247b307d227d2c2275736572223a22616c696365227d', 0);
INSERT INTO lessons VALUES ('\x73686f70', '\x72756c6573', '\x504f5354202f70657473', '\x5b315d', 4);
INSERT INTO letters OVERRIDING SYSTEM VALUE VALUES (1, '\x73686f70', '\x776562686f6f6b', '\x6b31', '\x7b7d', 4000000, 5000000, 2);
INSERT INTO oracles VALUES ('\x73686f70', '\x504f5354202f70657473', 201, '\x726573706f6e73652e6964203e3d2031', '\x74727573746564', '\x626f756e64', 40, 3, 5);
INSERT INTO periods VALUES ('\x73686f70', 0, 0, '\x313020382030203020302030203020302030203120392030203020302030203020302030203020302030203020');
INSERT INTO periods VALUES ('\x73686f70', 10000000, 10000000, '\x313020382030203020302030203020302030203120392030203020302030203020302030203020302030203020');
INSERT INTO periods VALUES ('\x73686f70', 300000000, 0, '\x313020382030203020302030203020302030203120392030203020302030203020302030203020302030203020');
INSERT INTO periods VALUES ('\x73686f70', 21600000000, 0, '\x313020382030203020302030203020302030203120392030203020302030203020302030203020302030203020');
INSERT INTO positions VALUES ('\x73686f70', '\x7265706f72746572', '\x737465616479', 7, 3);
INSERT INTO positions VALUES ('\x73686f70', '\x6d696e6572', '\x6a6f75726e616c', 1, 7);
INSERT INTO samples OVERRIDING SYSTEM VALUE VALUES (1, '\x73686f70', '\x504f5354202f70657473', 187, '\x7b22626f6479223a7b22626173653634223a222f77413d227d2c2268656164657273223a5b7b226e616d65223a2245546167222c2276616c7565223a2231227d5d2c226f7065726174696f6e223a22504f5354202f70657473222c2272657175657374223a7b22626f6479223a227b7d222c2268656164657273223a5b5d2c226d6574686f64223a22504f5354222c2275726c223a22687474703a2f2f73686f702e746573742f70657473227d2c22737461747573223a3230317d');
INSERT INTO segments VALUES ('\x73686f70', 1, '\x737465616479', 1, 2, 2000000, 279, '\x019701780163622b2e494d4ca9643cd062cb15e01f1ca2a05f905a52ccc0c802e2886694941458e9eb1767e417e895a41697402599aa6b4f323230fd6740028c0c50a3981a3aab28350a0085d12704');
INSERT INTO snapshots VALUES ('\x73686f70', '\x6f7261636c6573', 1, '\x');
INSERT INTO snapshots VALUES ('\x73686f70', '\x6865616c7468', 1, '\x7b2263657274696669636174655f657870697279223a6e756c6c2c226772616465223a332c22726561736f6e223a226e6f20616e73776572222c2273696e6365223a333030303030307d');
INSERT INTO targets OVERRIDING SYSTEM VALUE VALUES (1, '\x73686f70', '\x6f70656e6170692e79616d6c', '\x687474703a2f2f73686f702e74657374', '\x6f776e', 1000000);
INSERT INTO totals VALUES ('\x73686f70', '\x504f5354202f70657473', 10, 8, 3);
INSERT INTO unrest_store VALUES (3);
SELECT pg_catalog.setval('events_number_seq', 2, true);
SELECT pg_catalog.setval('faults_rowid_seq', 1, true);
SELECT pg_catalog.setval('ledger_rowid_seq', 1, true);
SELECT pg_catalog.setval('letters_number_seq', 1, true);
SELECT pg_catalog.setval('samples_number_seq', 1, true);
SELECT pg_catalog.setval('targets_rowid_seq', 1, true);
ALTER TABLE ONLY apis ADD CONSTRAINT apis_pkey PRIMARY KEY (api);
ALTER TABLE ONLY bots ADD CONSTRAINT bots_pkey PRIMARY KEY (api, name);
ALTER TABLE ONLY cells ADD CONSTRAINT cells_pkey PRIMARY KEY (api, operation, strategy, validity, status, latency, size, inputs);
ALTER TABLE ONLY events ADD CONSTRAINT events_pkey PRIMARY KEY (number);
ALTER TABLE ONLY faults ADD CONSTRAINT faults_pkey PRIMARY KEY (api, id);
ALTER TABLE ONLY faults ADD CONSTRAINT faults_rowid_key UNIQUE (rowid);
ALTER TABLE ONLY journals ADD CONSTRAINT journals_pkey PRIMARY KEY (api);
ALTER TABLE ONLY ledger ADD CONSTRAINT ledger_pkey PRIMARY KEY (api, id);
ALTER TABLE ONLY ledger ADD CONSTRAINT ledger_rowid_key UNIQUE (rowid);
ALTER TABLE ONLY lessons ADD CONSTRAINT lessons_pkey PRIMARY KEY (api, topic, operation);
ALTER TABLE ONLY letters ADD CONSTRAINT letters_api_channel_alert_key_key UNIQUE (api, channel, alert_key);
ALTER TABLE ONLY letters ADD CONSTRAINT letters_pkey PRIMARY KEY (number);
ALTER TABLE ONLY paces ADD CONSTRAINT paces_pkey PRIMARY KEY (api);
ALTER TABLE ONLY periods ADD CONSTRAINT periods_pkey PRIMARY KEY (api, span, start);
ALTER TABLE ONLY positions ADD CONSTRAINT positions_pkey PRIMARY KEY (api, consumer, producer);
ALTER TABLE ONLY receipts ADD CONSTRAINT receipts_pkey PRIMARY KEY (session);
ALTER TABLE ONLY samples ADD CONSTRAINT samples_pkey PRIMARY KEY (number);
ALTER TABLE ONLY segments ADD CONSTRAINT segments_api_producer_first_exchange_key UNIQUE (api, producer, first_exchange);
ALTER TABLE ONLY segments ADD CONSTRAINT segments_pkey PRIMARY KEY (api, number);
ALTER TABLE ONLY snapshots ADD CONSTRAINT snapshots_pkey PRIMARY KEY (api, name);
ALTER TABLE ONLY targets ADD CONSTRAINT targets_pkey PRIMARY KEY (api);
ALTER TABLE ONLY targets ADD CONSTRAINT targets_rowid_key UNIQUE (rowid);
ALTER TABLE ONLY totals ADD CONSTRAINT totals_pkey PRIMARY KEY (api, operation);
ALTER TABLE ONLY unrest_store ADD CONSTRAINT unrest_store_pkey PRIMARY KEY (format);
ALTER TABLE ONLY workers ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
CREATE INDEX events_by_kind ON events USING btree (api, kind, number);
CREATE INDEX events_by_subject ON events USING btree (api, kind, subject, number);
CREATE INDEX faults_by_age ON faults USING btree (api, last_seen);
CREATE INDEX lessons_by_age ON lessons USING btree (api, touched);
CREATE INDEX oracles_by_expression ON oracles USING hash (expression);
CREATE UNIQUE INDEX oracles_by_key ON oracles USING btree (api, operation, status, sha256(expression));
CREATE INDEX oracles_with_verdicts ON oracles USING btree (api) WHERE (state = ANY (ARRAY['\x636f6e6669726d6564'::bytea, '\x72656a6563746564'::bytea]));
CREATE INDEX samples_by_operation ON samples USING btree (api, operation, number, bytes);
ALTER TABLE ONLY cells ADD CONSTRAINT cells_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY events ADD CONSTRAINT events_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY faults ADD CONSTRAINT faults_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY journals ADD CONSTRAINT journals_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY lessons ADD CONSTRAINT lessons_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY letters ADD CONSTRAINT letters_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY oracles ADD CONSTRAINT oracles_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY paces ADD CONSTRAINT paces_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY periods ADD CONSTRAINT periods_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY positions ADD CONSTRAINT positions_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY samples ADD CONSTRAINT samples_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY segments ADD CONSTRAINT segments_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY snapshots ADD CONSTRAINT snapshots_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY targets ADD CONSTRAINT targets_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
ALTER TABLE ONLY totals ADD CONSTRAINT totals_api_fkey FOREIGN KEY (api) REFERENCES apis(api) ON DELETE CASCADE;
