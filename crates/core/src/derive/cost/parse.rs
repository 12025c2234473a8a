//! Reads a table of prices, and refuses a bad one by its field.

use super::names::{Provider, Rule};
use super::rates::{DAY, Rate, Rates, Schedule, Variant, When};
use crate::error::{Error, error};
use crate::json::{Block, Fault, Kind, Skim, Value};
use crate::snapshot::{Instant, ServiceTier};
use rustc_hash::FxHashMap;
use std::sync::Arc;

type Result<T> = std::result::Result<T, Error>;

const SIZE_LIMIT: usize = 16 << 20;
const RULE_DEPTH_LIMIT: usize = 8;
const PATTERN_LIMIT: usize = 500;
/// Far above any price, and low enough that no sum overflows.
const PRICE_LIMIT: f64 = 1e12;

const PROVIDER_FIELDS: &str = "id models provider_match model_match fallback_model_providers name description \
    api_pattern extractors price_comments pricing_urls";
const MODEL_FIELDS: &str = "id match prices name description context_window deprecated price_comments price_variants";
/// Prices in the format of genai-prices for what no log counts. See also [`is_for_one_medium`].
const UNCOUNTED: &str = "audio_hours input_audio_hours output_audio_hours input_mchars input_gpixels \
    input_document_kpages input_annotated_document_kpages input_text_messages_kcount input_tool_mtok \
    output_citation_mtok code_executions_kcount rerank_searches_kcount social_searches_kcount storage_searches_kcount";
const BY_MEDIUM: &str = "input_*_mtok input_*_tool_mtok output_*_mtok output_*_reasoning_mtok output_*_citation_mtok \
    cache_*_read_mtok cache_*_write_mtok cache_*_write_5m_mtok cache_*_write_1h_mtok";

/// One of its two parts is empty, by the form that it was written in. Names are in lower case.
#[derive(Debug, Default)]
pub(super) struct Table {
    pub providers: Vec<Provider>,
    pub models: FxHashMap<String, Arc<Schedule>>,
}

pub(super) fn skim(bytes: &[u8]) -> Result<Skim> {
    if bytes.len() > SIZE_LIMIT {
        return Err(error!(Invalid, "The table of prices is over 16 MiB.", "价格表超过 16 MiB。"));
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
    let mut skim = Skim::default();
    let stop = match skim.parse(&Block::from(bytes.to_vec()), 0..bytes.len(), true) {
        Ok(end) if end == bytes.len() => return Ok(skim),
        Ok(at) | Err(Fault::Invalid { at }) => at,
        Err(_) => bytes.len(),
    };
    let line = bytes.iter().take(stop).filter(|byte| **byte == b'\n').count() + 1;
    Err(error!(Invalid, "The table of prices is not valid JSON at line {line}.", "价格表第 {line} 行不是有效的 JSON。"))
}

pub(super) fn table(root: Value) -> Result<Table> {
    let mut table = Table::default();
    match root.kind() {
        Kind::List => table.providers = list(root, provider)?,
        Kind::Object => {
            for prices in root.fields() {
                let name = prices.key().to_string().trim().to_lowercase();
                let schedule = Schedule { standard: standard_rates(prices)?, variants: Vec::new() };
                if table.models.insert(name, Arc::new(schedule)).is_some() {
                    return Err(refuse(prices, "is given twice", "重复出现"));
                }
            }
        }
        _ => {
            return Err(error!(
                Invalid,
                "The table of prices must be a list of providers, or an object from model names to prices.",
                "价格表必须是提供方列表，或从模型名称到价格的对象。"
            ));
        }
    }
    Ok(table)
}

fn provider(provider: Value) -> Result<Provider> {
    only_fields(provider, PROVIDER_FIELDS)?;
    let optional = |name| Some(provider.get(name)).filter(|value| value.exists());
    let optional_rule = |name| optional(name).map(|value| rule(value, 0)).transpose();
    Ok(Provider {
        id: name(required(provider, "id")?)?,
        names: optional_rule("provider_match")?,
        makes: optional_rule("model_match")?,
        resells: optional("fallback_model_providers").map_or(Ok(Vec::new()), |ids| list(ids, name))?,
        models: list(required(provider, "models")?, model)?,
    })
}

fn model(model: Value) -> Result<(Rule, Arc<Schedule>)> {
    only_fields(model, MODEL_FIELDS)?;
    let rule = rule(required(model, "match")?, 0)?;
    let standard = standard_rates(required(model, "prices")?)?;
    let listed = model.get("price_variants");
    let variants = if listed.exists() { list(listed, variant)? } else { Vec::new() };
    Ok((rule, Arc::new(Schedule { standard, variants: variants.into_iter().flatten().collect() })))
}

/// `None` for a variant that depends on what no log tells, such as a gateway's route.
fn variant(variant: Value) -> Result<Option<Variant>> {
    only_fields(variant, "when constraint prices")?;
    let conditions = object(required(variant, "when")?)?;
    let named = conditions.get("service_tier").or(conditions.get("processing"));
    if !named.exists() || conditions.fields().count() > 1 {
        return Ok(None);
    }
    let tier = ServiceTier::named(&name(named)?);
    let when = when(variant.get("constraint"))?;
    let rates = rates(required(variant, "prices")?)?;
    Ok((tier != ServiceTier::Other).then_some(Variant { tier, when, rates }))
}

fn rule(object: Value, depth: usize) -> Result<Rule> {
    only_fields(object, "equals starts_with ends_with contains regex or and")?;
    let mut fields = object.fields();
    let (Some(test), None) = (fields.next(), fields.next()) else {
        return Err(refuse(object, "must hold exactly one test", "必须恰好包含一个条件"));
    };
    if depth > RULE_DEPTH_LIMIT {
        return Err(refuse(object, "is nested too deeply", "嵌套过深"));
    }
    let rules = || list(test, |inner| rule(inner, depth + 1));
    Ok(match test.key().raw() {
        b"equals" => Rule::Equals(name(test)?),
        b"starts_with" => Rule::StartsWith(name(test)?),
        b"ends_with" => Rule::EndsWith(name(test)?),
        b"contains" => Rule::Contains(name(test)?),
        b"or" => Rule::Any(rules()?),
        b"and" => Rule::All(rules()?),
        _ => {
            let source = Some(string(test)?).filter(|source| source.len() <= PATTERN_LIMIT);
            let pattern = source.and_then(|source| Rule::pattern(&source));
            pattern.ok_or_else(|| refuse(test, "is not a supported regular expression", "不是受支持的正则表达式"))?
        }
    })
}

fn standard_rates(prices: Value) -> Result<Vec<(When, Rates)>> {
    let conditional = |entry: Value| {
        only_fields(entry, "constraint prices")?;
        Ok((when(entry.get("constraint"))?, rates(required(entry, "prices")?)?))
    };
    match prices.kind() {
        Kind::List => list(prices, conditional),
        _ => Ok(vec![(When::Always, rates(prices)?)]),
    }
}

fn when(constraint: Value) -> Result<When> {
    if !constraint.exists() {
        return Ok(When::Always);
    }
    let date = constraint.get("start_date");
    if date.exists() {
        only_fields(constraint, "type start_date")?;
        let start = Instant::from_rfc_3339(format!("{}T00:00:00Z", string(date)?).as_bytes());
        return start.map(When::From).ok_or_else(|| refuse(date, "must be like 2026-01-31", "格式应如 2026-01-31"));
    }
    only_fields(constraint, "type start_time end_time")?;
    let time = |field| {
        let time = required(constraint, field)?;
        let instant = Instant::from_rfc_3339(format!("2000-01-01T{}", string(time)?).as_bytes());
        let of_day = instant.map(|instant| instant.nanoseconds() % DAY);
        of_day.ok_or_else(|| refuse(time, "must be like 16:30:00Z", "格式应如 16:30:00Z"))
    };
    Ok(When::Daily { start: time("start_time")?, end: time("end_time")? })
}

fn rates(prices: Value) -> Result<Rates> {
    let mut rates = Rates::default();
    for price in object(prices)?.fields() {
        let place = match price.key().to_string().as_str() {
            "input_mtok" => &mut rates.input,
            "cache_read_mtok" => &mut rates.cache_read,
            "cache_write_mtok" => &mut rates.cache_write,
            "cache_write_5m_mtok" => &mut rates.cache_write_minutes,
            "cache_write_1h_mtok" => &mut rates.cache_write_hour,
            "output_mtok" => &mut rates.output,
            "output_reasoning_mtok" => &mut rates.reasoning,
            "requests_kcount" => &mut rates.requests,
            "web_searches_kcount" => &mut rates.web_searches,
            key if is_among(key, UNCOUNTED) || is_for_one_medium(key) => &mut None,
            _ => {
                return Err(refuse(
                    price,
                    "is not a known price, such as input_mtok or output_mtok",
                    "不是已知的价格字段（如 input_mtok 或 output_mtok）",
                ));
            }
        };
        *place = price.exists().then(|| rate(price)).transpose()?;
    }
    Ok(rates)
}

fn is_for_one_medium(key: &str) -> bool {
    let media = ["text", "audio", "image", "video"];
    media.iter().any(|medium| key.contains(medium) && is_among(&key.replace(medium, "*"), BY_MEDIUM))
}

fn rate(rate: Value) -> Result<Rate> {
    if rate.kind() != Kind::Object {
        return Ok(Rate { base: dollars(rate)?, tiers: Vec::new() });
    }
    only_fields(rate, "base tiers")?;
    let tier = |tier: Value| {
        only_fields(tier, "start price")?;
        let start = required(tier, "start")?;
        let start = start.whole().ok_or_else(|| refuse(start, "must be a count of tokens", "必须是 token 数"))?;
        Ok((start, dollars(required(tier, "price")?)?))
    };
    Ok(Rate { base: dollars(required(rate, "base")?)?, tiers: list(required(rate, "tiers")?, tier)? })
}

fn dollars(price: Value) -> Result<f64> {
    match price.number() {
        Some(number) if number > PRICE_LIMIT => Err(refuse(price, "is too large", "过大")),
        Some(number) if number >= 0.0 => Ok(number),
        _ => Err(refuse(price, "must be a number, 0 or more", "必须是不小于 0 的数字")),
    }
}

fn name(value: Value) -> Result<String> {
    Ok(string(value)?.to_lowercase())
}

fn string(value: Value) -> Result<String> {
    let text = Some(value.name().into_owned()).filter(|text| !text.is_empty());
    text.ok_or_else(|| refuse(value, "must be a string that is not empty", "必须是非空字符串"))
}

fn list<T>(value: Value, read: impl Fn(Value) -> Result<T>) -> Result<Vec<T>> {
    match value.kind() {
        Kind::List => value.items().map(read).collect(),
        _ => Err(refuse(value, "must be a list", "必须是列表")),
    }
}

fn object(value: Value) -> Result<Value> {
    if value.kind() == Kind::Object { Ok(value) } else { Err(refuse(value, "must be an object", "必须是对象")) }
}

fn only_fields(value: Value, known: &str) -> Result<()> {
    let unknown = object(value)?.fields().find(|field| !is_among(&String::from_utf8_lossy(field.key().raw()), known));
    unknown.map_or(Ok(()), |field| Err(refuse(field, "is not a known field", "不是已知字段")))
}

fn is_among(key: &str, keys: &str) -> bool {
    keys.split(' ').any(|known| known == key)
}

fn required<'a>(object: Value<'a>, field: &str) -> Result<Value<'a>> {
    let value = Some(object.get(field)).filter(|value| value.exists());
    value.ok_or_else(|| refuse_at(&format!("{}.{field}", object.path()), "is missing", "缺失"))
}

fn refuse(value: Value, english: &str, chinese: &str) -> Error {
    refuse_at(&value.path(), english, chinese)
}

fn refuse_at(path: &str, english: &str, chinese: &str) -> Error {
    error!(Invalid, "In the table of prices, {path} {english}.", "价格表中的 {path} {chinese}。")
}
