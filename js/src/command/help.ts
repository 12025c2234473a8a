// What `--help` prints.

import { say } from './language.js'

export const HELP = say(
  `Usage: sublane [options] [log or folder]...
       sublane record [--output <file>] [--no-open] -- <command>...

Shows an agent's log in the browser, and follows it as it grows.
A folder means the sessions beneath it, and - means standard input.
With no argument, the sessions in each agent's own folder.
record runs an agent, or a program that sends OpenTelemetry traces, and
keeps its true times.

  --last           the newest session of this project, in place of a log
  --json           print the report, or the list of sessions, as JSON
  --all            with --json: list subagents' logs and copies too
                   with --row: cut nothing
  --search <text>  print the rows that hold a text, in every session
  --prices <file>  your own prices, which go before the list prices
  --no-cache       neither read nor write the cache of the sessions' figures
  --port <n>       serve on this port of 127.0.0.1 (default: any free one)
  --no-open        print the address, and open no browser
  -h, --help       print this help
  -v, --version    print the version

  --profile <measure>  print time, cost or tokens by their causes, with findings
  --by <keys>          print a table by day, project, model or agent; several
                       go with commas
  --csv                with --by: print CSV
  --since <date>       only from this day on, such as 2026-03-01
  --until <date>       only up to and including this day
  --project <name>     only this project, by its name or its folder

  --summary               print where the log's time went
  --row <n>               print one row: its arguments, result and children
  --compare <base>        print how the log differs from this one; folders of
                          runs are compared as groups
  --markdown              print any of these as Markdown
  --keep-secrets          do not mask keys and passwords in a summary, a
                          profile, a comparison or an export
  --fail-over <name=n%>   with --compare: exit with 3 if time, tokens, cost or
                          failures grew by more than n%; can be repeated

  --export <kind>     write the log as chrome, svg, snapshot or html
  --output <file>     to this file (default: standard output)
  --turn <n>          with svg: only this turn
  --without-payloads  with html: leave out all text but tool names`,
  `用法：sublane [选项] [日志或文件夹]...
      sublane record [--output <文件>] [--no-open] -- <命令>...

在浏览器中显示智能体的日志，并跟随其增长。
文件夹表示其下的所有会话，- 表示标准输入。
不带参数时为各智能体自己的文件夹。
record 运行一个智能体（或发送 OpenTelemetry 追踪的程序），并保存其真实时间。

  --last           用本项目最近的会话代替日志
  --json           以 JSON 输出报告或会话列表
  --all            与 --json 同用：同时列出子智能体的日志和副本
                   与 --row 同用：不截断
  --search <文本>  在所有会话中查找含有该文本的行
  --prices <文件>  自己的价格表，优先于标价
  --no-cache       不读写会话数据的缓存
  --port <n>       使用 127.0.0.1 的这个端口（默认：任一空闲端口）
  --no-open        只输出地址，不打开浏览器
  -h, --help       显示本帮助
  -v, --version    显示版本

  --profile <指标>     按成因输出 time、cost 或 tokens，并附发现
  --by <键>            按 day、project、model 或 agent 输出表格；多个用逗号分隔
  --csv                与 --by 同用：输出 CSV
  --since <日期>       仅从这一天起，如 2026-03-01
  --until <日期>       仅到这一天为止（含）
  --project <名称>     仅这个项目，按名称或文件夹指定

  --summary               输出日志的时间去向
  --row <n>               输出一行：其参数、结果和子行
  --compare <基准>        输出日志与这份基准日志的差异；文件夹按组比较
  --markdown              以 Markdown 输出以上各项
  --keep-secrets          不遮蔽摘要、剖析、比较或导出中的密钥和密码
  --fail-over <名称=n%>   与 --compare 同用：time、tokens、cost 或 failures
                          增长超过 n% 时以状态 3 退出；可重复

  --export <类型>     将日志导出为 chrome、svg、snapshot 或 html
  --output <文件>     写入这个文件（默认：标准输出）
  --turn <n>          用于 svg：只导出这一轮
  --without-payloads  用于 html：除工具名外不含任何文本`,
)
