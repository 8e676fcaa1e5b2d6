# From the top of the checkout: conda env create -f environment.yml
name: tablekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - chardet>=7.4.1
  - cloudpickle>=3
  - ifaddr>=0.2
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - loky>=3.4
  - markdown-it-py>=3
  - nbformat>=5.7
  - networkx>=3.2
  - numpy>=2
  - plotly>=6
  - pyyaml>=6
  - scipy>=1.17
  - segno>=1.6
  - tornado>=6.4
  - tqdm>=4.66
  - traitlets>=5.13
  - pytest>=8
  - nbval>=0.11
  - pip
  - pip:
      - faicons>=0.2.2
      - -e .
