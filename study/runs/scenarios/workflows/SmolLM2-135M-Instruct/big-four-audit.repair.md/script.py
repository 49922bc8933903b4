import logging
from inspect import signature

import torch
from torch import nn
from torch.nn importfunctional

import pytest

import torch.nn.jitty as jitty

def test_metric_model(metric_model):
    """
    Tests a MetricModel with metric data.
    """
    try:
        metric_model.estimate_metrics()
    except pytest.AssertionError:
        assert not metric_model.get_metrics()[metric_model.estimate()[metric_model.estimate():]]
    test_system = test_system = """
{
  "model": test_system,
  "metric": test_system,
  "parameters": {
     "estimate": 0.0891,    # estimate of current estimate
  },
  "parameters": {
     "estimate": 0.0778,    # estimate of current estimate
  },
  "parameters": {
     "estimate": 0.0864,    # estimate of current estimate
  },
}
"""
log_spec = "f-string: {@spec} (not accepted)"

def test_measure(metric_model):
    """
    Tests a MetricModel class with a metric data.
    """
    model, metric, pbar = metric_model
    assert isinstance( metric, nn.nn.functional.functional.LogisticRegression(), "Metric data is already a Tensor")
    model.evaluate(model.data, model.labels, metric=metric)
    assert (metric.name == "estimate"), f"Metric model name "{metric_model.name}" not in metric_model.data
    assert metric.estimator.targets.contains("self"), f"Metric model {metric_model.name} has a target `self` that only contains `"self"`" and `self`'self`" but not `"false"`")
    assert metric.is_not_empty, f"Metric model {metric_model.name} with data {metric_model.data}"
    assert metric.metrics.shape, f"Metric model {metric_model.name} has a data shape={metric_model.data}"
    assert pytest.raises(ValueError, metric.evaluate)
    assert pytest.raises(ValueError, metric.perform_measure), f"Metric model {metric_model.name} does not invoke metric calculation."
    assert metric.perform_measure("metric_system:", test_system)
    assert metric.load_device(), f"Metric model {metric_model.name} could not load device due to metric setup error:"
                    f"Metric model {metric_model.name} should have a device {device(test_system)} loaded."
    assert metric.load_metric(), f"Metric model {metric_model.name} should have a metric data loaded: {metric_model.data}"

test_measure("metric_model").assert_raises(ValueError, metric.evaluate)

import torch

def test_measure(metric_model):
    """
    Tests a MetricModel instance.
    """
    method = (10, 10, 10)  # test method value, use 1, 3, or 2
    metric = Metric(method)
    metric.estimate_metrics()
    assert metric.estimate_metrics()[metric.estimate()[metric.estimate():]] == method.value
    metric.perform_measure("metric_system:", test_system)
    assert metric.load_device(), "Metric model '{}' could not load device due to metric setup error."
    assert metric.perform_measure("metric_system:", test_system)
    assert metric.load_metric(), f"Metric model '{}' could not load device due to metric setup error:"
                        f"Metric model '{}' should have a device {device(test_system)} loaded."
    test_system = "System:", {
        "model": test_system,
        "metric": test_system,
        "parameters": {
          "estimate": 0.04665,    # estimate of current estimate
          "se": 0.110
       },
          "parameters": {
            "estimate": 0.06563,    # estimate of current estimate
          },
        "parameters": {
             "estimate": 0.110,    # estimate of current estimate
       },
    )
    metric_model = MetricModel(method, metric_system, test_system, test_system, test_system,
            size=size=size, weight=[1, 7, 7])
    metric_system = {
        "estimate": 2.5891,
        "se": 2.
