-- The migration from format 1. It changes only notes, and passes over those that are damaged.

-- Replies were stored with no record of their model, a hosted API's quirks were not probed,
-- and the small local models once had half their slots.
UPDATE notes SET value = CAST(json_patch(probe, json_object(
	'orphans', json(iif(probe ->> 'recorded', NULL, 'true')),
	'stale', json(iif(profile ->> 'kind' = 'openai-compatible' AND profile ->> 'examined' IS NULL, 'true', NULL)),
	'profile', json(iif(probe ->> 'url' = 'local' AND profile ->> 'slots' = 4
		AND profile ->> 'model' GLOB 'HuggingFaceTB/SmolLM2-???M-Instruct', '{"slots": 8}', '{}'))
)) AS BLOB) FROM (
	SELECT key AS id, CAST(value AS TEXT) AS probe, CAST(value AS TEXT) -> 'profile' AS profile
	FROM notes WHERE key GLOB 'probe *' AND json_valid(CAST(value AS TEXT))
) WHERE key = id;

-- The note "build WEIGHTS\nTAG\nBUILD" becomes a record with no signature, for each address that served the build.
-- An heir is the build that took over the replies which are stored under none.
WITH sound AS MATERIALIZED (
	SELECT key, CAST(value AS TEXT) AS note FROM notes WHERE json_valid(CAST(value AS TEXT))
), builds AS (
	SELECT substr(key, 7, instr(key, char(10)) - 7) AS weights, substr(key, instr(key, char(10)) + 1) AS rest,
		note ->> 'build' AS build, note ->> 'heir' AS heir FROM sound WHERE key GLOB 'build *'
), probes AS (
	SELECT note ->> '$.profile.identity' AS weights, note ->> '$.profile.build' AS build,
		note ->> '$.profile.logits' AS logits, lower(substr(note ->> 'url', instr(note ->> 'url', '//') + 2)) AS url
	FROM sound WHERE key GLOB 'probe *'
), served AS (
	SELECT *, substr(rest, 1, instr(rest, char(10)) - 1) AS tag,
		coalesce(substr(url, 1, instr(url, '/') - 1), '') AS address
	FROM builds LEFT JOIN probes USING (weights, build)
), named AS (
	SELECT *, iif(logits, ' (logits)', '') || iif(tag = '', '', ' #' || tag) AS suffix FROM served
)
INSERT OR IGNORE INTO notes SELECT
	'served ' || weights || ' (' || build || ')' || suffix || char(10, 10) || address,
	CAST(json_object('weights', weights, 'build', build, 'logits', json(iif(logits, 'true', 'false')), 'tag', tag,
		'address', address, 'name', weights || iif(heir, '', ' (' || build || ')') || suffix) AS BLOB)
FROM named;
DELETE FROM notes WHERE key GLOB 'build *';
