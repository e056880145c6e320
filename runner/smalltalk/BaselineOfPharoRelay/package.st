Package { #name : 'BaselineOfPharoRelay' }
