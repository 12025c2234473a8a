"""An agent of the OpenAI Agents SDK with one tool, traced through OpenTelemetry."""

import asyncio
import subprocess

from agents import Agent, Runner, function_tool

from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
OpenAIAgentsInstrumentor().instrument(tracer_provider=provider, exclusive_processor=True)


@function_tool
def build() -> str:
    """Builds the project."""
    return subprocess.check_output(["bash", "work", "build", "600"], text=True)


async def main() -> None:
    agent = Agent(name="Builder", model="gpt-5", tools=[build])
    result = Runner.run_streamed(agent, "Build the project.")
    async for _ in result.stream_events():
        pass
    print(result.final_output)


asyncio.run(main())
