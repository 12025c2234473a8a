"""A LangGraph agent with one tool, traced through OpenTelemetry."""

import subprocess

from langchain_anthropic import ChatAnthropic
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
LangChainInstrumentor().instrument(tracer_provider=provider)


def build() -> str:
    """Builds the project."""
    return subprocess.check_output(["bash", "work", "build", "600"], text=True)


model = ChatAnthropic(model="claude-sonnet-4-5", streaming=True).bind_tools([build])


def ask_model(state: MessagesState) -> MessagesState:
    return {"messages": [model.invoke(state["messages"])]}


graph = StateGraph(MessagesState)
graph.add_node("model", ask_model)
graph.add_node("tools", ToolNode([build]))
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")

result = graph.compile().invoke({"messages": [("user", "Build the project.")]})
print(result["messages"][-1].text)
