/**
 * A thesaurus of what software products commonly do, a topic to a line. The built-in model relates
 * single words only loosely. A word belongs here if it means the same in any product.
 */
export const TOPICS = `
authentication auth login logout signin password passkey credential session sso oauth
authorization permission role privilege rbac acl
registration signup onboarding invitation invite welcome
payment pay billing checkout subscription refund invoice purchase charge receipt
price pricing discount coupon promotion voucher tax currency
shipping shipment delivery carrier parcel courier
inventory stock warehouse
notification notify alert reminder push email sms digest
messaging chat conversation comment reply thread mention
search find lookup filter autocomplete query
analytics report dashboard chart metric statistics insight
monitoring observability logging tracing uptime health telemetry incident
audit history trail changelog
backup restore snapshot recovery
performance speed slow fast latency cache optimize
security encryption encrypt secret vulnerability attack captcha firewall
abuse spam fraud moderation ban throttle bot
privacy gdpr consent anonymize retention compliance
localization internationalization translation translate language locale
accessibility contrast screenreader keyboard aria
appearance theme colour color font style branding
settings preference configuration option customize
upload attachment file storage download
media image photo picture thumbnail video audio
import export csv spreadsheet migration
integration webhook api plugin connector
schedule calendar appointment booking reservation recurring
background job queue worker cron retry
deployment deploy release rollout rollback pipeline
error failure crash exception bug
delete remove erase trash purge archive
undo revert version revision draft
collaboration share team member workspace organization
offline sync synchronization reconnect
location map address gps route
feedback review rating survey
support help helpdesk ticket faq
marketing campaign newsletter referral advertising
recommendation suggestion personalize related
favourite favorite bookmark wishlist
mobile phone tablet ios android responsive
`
  .trim()
  .split('\n')

/** Any more would drown the query itself. */
const MAX_TOPICS = 3

const singular = (word: string): string => word.replace(/s$/, '')

/** The topics that these words belong to. */
export function topicsOf(words: string[]): string[] {
  const given = new Set(words.map(singular))
  return TOPICS.filter((topic) => topic.split(' ').some((word) => given.has(singular(word)))).slice(
    0,
    MAX_TOPICS,
  )
}
