//! Reads a table of prices, and refuses a bad one by its field.

use super::fields::{
    check_fields, check_object, invalid, is_among, read_list, read_name, read_optional, read_string, required,
};
use super::names::{LazyModels, NameRule, Provider, ProviderModel};
use super::rates::{LongInputPrice, NANOSECONDS_PER_DAY, Rate, RatePeriod, Rates, Schedule, StandardRates, TierRates};
use crate::error::{Error, error};
use crate::json::{InputBlock, JsonKind, Skim, SkimError, Value};
use crate::snapshot::{Instant, ServiceTier};
use rustc_hash::FxHashMap;
use std::sync::Arc;

type Result<T> = std::result::Result<T, Error>;

const SIZE_LIMIT: usize = 16 << 20;
const RULE_DEPTH_LIMIT: usize = 8;
const PATTERN_LIMIT: usize = 500;
/// Far above any price, and low enough that no sum overflows.
const PRICE_LIMIT: f64 = 1e12;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

const PROVIDER_FIELDS: &str = "id models provider_match model_match fallback_model_providers name description \
    api_pattern extractors price_comments pricing_urls";
const MODEL_FIELDS: &str = "id match prices name description context_window deprecated price_comments price_variants";
/// Prices in the format of genai-prices for what no log counts. See also [`is_for_one_medium`].
const UNCOUNTED: &str = "audio_hours input_audio_hours output_audio_hours input_mchars input_gpixels \
    input_document_kpages input_annotated_document_kpages input_text_messages_kcount input_tool_mtok \
    output_citation_mtok code_executions_kcount rerank_searches_kcount social_searches_kcount storage_searches_kcount";
const BY_MEDIUM: &str = "input_*_mtok input_*_tool_mtok output_*_mtok output_*_reasoning_mtok output_*_citation_mtok \
    cache_*_read_mtok cache_*_write_mtok cache_*_write_5m_mtok cache_*_write_1h_mtok";

/// A table is written either as providers or as models, so one of the two fields is empty. Names are in lower case.
#[derive(Debug, Default)]
pub(super) struct ParsedPrices {
    pub providers: Vec<Provider>,
    pub models: FxHashMap<String, Arc<Schedule>>,
}

pub(super) fn skim(bytes: &[u8]) -> Result<Skim> {
    if bytes.len() > SIZE_LIMIT {
        return Err(error!(Invalid, "The table of prices is over 16 MiB.", "价格表超过 16 MiB。"));
    }
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes).trim_ascii_end();
    let block = InputBlock::from(bytes.to_vec());
    let mut skim = Skim::default();
    let error_offset = match skim.parse_across_lines(&block, 0..bytes.len()) {
        Ok(end) if end == bytes.len() => return Ok(skim),
        Ok(at) | Err(SkimError::Invalid { at }) => at,
        Err(_) => bytes.len(),
    };
    let line = bytes.iter().take(error_offset).filter(|byte| **byte == b'\n').count() + 1;
    Err(error!(Invalid, "The table of prices is not valid JSON at line {line}.", "价格表第 {line} 行不是有效的 JSON。"))
}

pub(super) fn read_table(root: Value) -> Result<ParsedPrices> {
    match root.kind() {
        JsonKind::List => {
            let providers = read_list(root, |provider| read_provider(provider, read_models_now))?;
            Ok(ParsedPrices { providers, ..ParsedPrices::default() })
        }
        JsonKind::Object => Ok(ParsedPrices { models: read_models_by_name(root)?, ..ParsedPrices::default() }),
        _ => Err(error!(
            Invalid,
            "The table of prices must be a list of providers, or an object from model names to prices.",
            "价格表必须是提供方列表，或从模型名称到价格的对象。"
        )),
    }
}

fn read_models_by_name(object: Value) -> Result<FxHashMap<String, Arc<Schedule>>> {
    let mut models = FxHashMap::default();
    for prices in object.fields() {
        let name = prices.key().to_string().trim().to_lowercase();
        let schedule = Schedule { standard: read_standard_rates(prices)?, by_tier: Vec::new() };
        let earlier = models.insert(name, Arc::new(schedule));
        if earlier.is_some() {
            return Err(invalid(prices, "is given twice", "重复出现"));
        }
    }
    Ok(models)
}

/// These are known to be sound, so each one's models are read only when they are needed.
pub(super) fn read_built_in_providers(list: Value) -> Result<ParsedPrices> {
    let providers = read_list(list, |provider| read_provider(provider, read_models_later))?;
    Ok(ParsedPrices { providers, ..ParsedPrices::default() })
}

fn read_models_now(list: Value) -> Result<LazyModels> {
    let models = read_list(list, read_model)?;
    Ok(LazyModels::new(Box::new(|| models)))
}

fn read_models_later(list: Value) -> Result<LazyModels> {
    let json = list.json();
    let read = move || read_list(Skim::of(&json)?.root(), read_model).ok();
    Ok(LazyModels::new(Box::new(move || read().unwrap_or_default())))
}

fn read_provider(provider: Value, read_models: fn(Value) -> Result<LazyModels>) -> Result<Provider> {
    check_fields(provider, PROVIDER_FIELDS)?;
    let id = read_name(required(provider, "id")?)?;
    let other_names = read_optional(provider.get("provider_match"), read_rule)?;
    let own_models = read_optional(provider.get("model_match"), read_rule)?;
    let resells = read_optional(provider.get("fallback_model_providers"), |ids| read_list(ids, read_name))?;
    let models = read_models(required(provider, "models")?)?;
    Ok(Provider { id, other_names, own_models, resells: resells.unwrap_or_default(), models })
}

fn read_model(model: Value) -> Result<ProviderModel> {
    check_fields(model, MODEL_FIELDS)?;
    let names = read_rule(required(model, "match")?)?;
    let standard = read_standard_rates(required(model, "prices")?)?;
    let variants = read_optional(model.get("price_variants"), |variants| read_list(variants, read_variant))?;
    let by_tier = variants.unwrap_or_default().into_iter().flatten().collect();
    Ok(ProviderModel { names, schedule: Arc::new(Schedule { standard, by_tier }) })
}

/// `None` for a variant that depends on what no log tells, such as a gateway's route.
fn read_variant(variant: Value) -> Result<Option<TierRates>> {
    check_fields(variant, "when constraint prices")?;
    let conditions = required(variant, "when")?;
    check_object(conditions)?;
    let tier_name = conditions.get("service_tier").or(conditions.get("processing"));
    if !tier_name.exists() || conditions.fields().count() > 1 {
        return Ok(None);
    }
    let tier = ServiceTier::named(&read_name(tier_name)?);
    let period = read_period(variant.get("constraint"))?;
    let rates = read_rates(required(variant, "prices")?)?;
    Ok((tier != ServiceTier::Other).then_some(TierRates { tier, period, rates }))
}

fn read_rule(object: Value) -> Result<NameRule> {
    read_nested_rule(object, 0)
}

fn read_nested_rule(object: Value, depth: usize) -> Result<NameRule> {
    check_fields(object, "equals starts_with ends_with contains regex or and")?;
    let mut fields = object.fields();
    let test = match fields.next() {
        Some(test) if fields.next().is_none() => test,
        _ => return Err(invalid(object, "must hold exactly one test", "必须恰好包含一个条件")),
    };
    if depth > RULE_DEPTH_LIMIT {
        return Err(invalid(object, "is nested too deeply", "嵌套过深"));
    }
    let inner_rules = || read_list(test, |inner| read_nested_rule(inner, depth + 1));
    Ok(match test.key().raw() {
        b"equals" => NameRule::Equals(read_name(test)?),
        b"starts_with" => NameRule::StartsWith(read_name(test)?),
        b"ends_with" => NameRule::EndsWith(read_name(test)?),
        b"contains" => NameRule::Contains(read_name(test)?),
        b"or" => NameRule::Any(inner_rules()?),
        b"and" => NameRule::All(inner_rules()?),
        _ => read_pattern(test)?,
    })
}

fn read_pattern(value: Value) -> Result<NameRule> {
    let source = read_string(value)?;
    if source.len() <= PATTERN_LIMIT
        && let Some(rule) = NameRule::pattern(&source)
    {
        return Ok(rule);
    }
    Err(invalid(value, "is not a supported regular expression", "不是受支持的正则表达式"))
}

fn read_standard_rates(prices: Value) -> Result<Vec<StandardRates>> {
    if prices.kind() == JsonKind::List {
        return read_list(prices, read_constrained_rates);
    }
    Ok(vec![StandardRates { period: RatePeriod::Always, rates: read_rates(prices)? }])
}

fn read_constrained_rates(entry: Value) -> Result<StandardRates> {
    check_fields(entry, "constraint prices")?;
    let period = read_period(entry.get("constraint"))?;
    let rates = read_rates(required(entry, "prices")?)?;
    Ok(StandardRates { period, rates })
}

fn read_period(constraint: Value) -> Result<RatePeriod> {
    if !constraint.exists() {
        return Ok(RatePeriod::Always);
    }
    let start_date = constraint.get("start_date");
    if start_date.exists() {
        check_fields(constraint, "type start_date")?;
        return Ok(RatePeriod::From(read_date(start_date)?));
    }
    check_fields(constraint, "type start_time end_time")?;
    let start = read_time_of_day(required(constraint, "start_time")?)?;
    let end = read_time_of_day(required(constraint, "end_time")?)?;
    Ok(RatePeriod::Daily { start, end })
}

fn read_date(value: Value) -> Result<Instant> {
    let midnight = format!("{}T00:00:00Z", read_string(value)?);
    let instant = Instant::from_rfc_3339(midnight.as_bytes());
    instant.ok_or_else(|| invalid(value, "must be like 2026-01-31", "格式应如 2026-01-31"))
}

/// In nanoseconds of the day in UTC.
fn read_time_of_day(value: Value) -> Result<i64> {
    let on_any_day = format!("2000-01-01T{}", read_string(value)?);
    match Instant::from_rfc_3339(on_any_day.as_bytes()) {
        Some(instant) => Ok(instant.nanoseconds() % NANOSECONDS_PER_DAY),
        None => Err(invalid(value, "must be like 16:30:00Z", "格式应如 16:30:00Z")),
    }
}

fn read_rates(prices: Value) -> Result<Rates> {
    check_object(prices)?;
    let mut rates = Rates::default();
    // The prices of what no log counts are checked, and then dropped.
    let mut uncounted = None;
    for price in prices.fields() {
        let field = match price.key().to_string().as_str() {
            "input_mtok" => &mut rates.input,
            "cache_read_mtok" => &mut rates.cache_read,
            "cache_write_mtok" => &mut rates.cache_write,
            "cache_write_5m_mtok" => &mut rates.cache_write_minutes,
            "cache_write_1h_mtok" => &mut rates.cache_write_hour,
            "output_mtok" => &mut rates.output,
            "output_reasoning_mtok" => &mut rates.reasoning,
            "requests_kcount" => &mut rates.requests,
            "web_searches_kcount" => &mut rates.web_searches,
            key if is_among(key, UNCOUNTED) || is_for_one_medium(key) => &mut uncounted,
            _ => {
                return Err(invalid(
                    price,
                    "is not a known price, such as input_mtok or output_mtok",
                    "不是已知的价格字段（如 input_mtok 或 output_mtok）",
                ));
            }
        };
        *field = read_optional(price, read_rate)?;
    }
    Ok(rates)
}

fn is_for_one_medium(key: &str) -> bool {
    let media = ["text", "audio", "image", "video"];
    media.iter().any(|medium| key.contains(medium) && is_among(&key.replace(medium, "*"), BY_MEDIUM))
}

fn read_rate(rate: Value) -> Result<Rate> {
    if rate.kind() != JsonKind::Object {
        return Ok(Rate { base: read_dollars(rate)?, for_long_input: Vec::new() });
    }
    check_fields(rate, "base tiers")?;
    let base = read_dollars(required(rate, "base")?)?;
    let for_long_input = read_list(required(rate, "tiers")?, read_long_input_price)?;
    Ok(Rate { base, for_long_input })
}

fn read_long_input_price(tier: Value) -> Result<LongInputPrice> {
    check_fields(tier, "start price")?;
    let start = required(tier, "start")?;
    let Some(above_tokens) = start.whole() else {
        return Err(invalid(start, "must be a count of tokens", "必须是 token 数"));
    };
    let price = read_dollars(required(tier, "price")?)?;
    Ok(LongInputPrice { above_tokens, price })
}

fn read_dollars(price: Value) -> Result<f64> {
    match price.number() {
        Some(number) if number > PRICE_LIMIT => Err(invalid(price, "is too large", "过大")),
        Some(number) if number >= 0.0 => Ok(number),
        _ => Err(invalid(price, "must be a number, 0 or more", "必须是不小于 0 的数字")),
    }
}
